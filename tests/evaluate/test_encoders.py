"""A real, tiny BERT with random weights, from a folder."""

import json
import shutil
import sys
from unittest import mock

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import entropy
from topics import documents

from isogloss import (
    InputError,
    MissingExtraError,
    evaluate_classification,
    evaluate_fine_tuning,
    evaluate_retrieval,
)
from isogloss.formats.vectors.encoders import Encoder
from isogloss.research import fine_tuning

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
pytest.importorskip("sentence_transformers")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bert")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *(f"en{i}" for i in range(60))]
    (folder / "vocab.txt").write_text("\n".join(words))
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "max_position_embeddings": 40}
    sizes["initializer_range"] = 0.2  # From the usual 0.02, so narrow a model learns one axis only.
    config = transformers.BertConfig(
        vocab_size=len(words), num_hidden_layers=1, num_attention_heads=2, **sizes
    )
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)


def test_batches_give_each_text_the_mean_of_its_first_tokens(folder):
    random = np.random.default_rng(0)
    texts = [" ".join(f"en{i}" for i in random.integers(60, size=1 + n % 30)) for n in range(90)]
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model = transformers.AutoModel.from_pretrained(folder).eval()
    expected = []
    for text in texts:
        tokens = tokenizer(text, truncation=True, max_length=20, return_tensors="pt")
        expected.append(model(**tokens).last_hidden_state[0].mean(axis=0).detach().numpy())
    np.testing.assert_allclose(Encoder(folder, 20).embed(texts), expected, atol=1e-5)
    np.testing.assert_allclose(Encoder(folder, 20, bfloat16=True).embed(texts), expected, atol=0.1)


def test_a_model_laid_out_like_labse_is_first_token_then_dense_then_unit(folder, tmp_path):
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    kinds = {"": "Transformer", "1_Pooling": "Pooling", "2_Dense": "Dense", "3_Norm": "Normalize"}
    files = {
        "modules.json": [
            {"idx": i, "name": str(i), "path": path, "type": f"sentence_transformers.models.{kind}"}
            for i, (path, kind) in enumerate(kinds.items())
        ],
        "sentence_bert_config.json": {"max_seq_length": 12, "do_lower_case": False},
        "1_Pooling/config.json": {
            "word_embedding_dimension": 16,
            "pooling_mode_cls_token": True,
            "pooling_mode_mean_tokens": False,
        },
        "2_Dense/config.json": {
            "in_features": 16,
            "out_features": 5,
            "activation_function": "torch.nn.modules.activation.Tanh",
        },
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(json.dumps(content))
    dense = torch.nn.Linear(16, 5)
    torch.save(dense.state_dict(prefix="linear."), tmp_path / "2_Dense/pytorch_model.bin")

    texts = ["en1", "en2 en3 en4", "", "en5 en6"]
    tokens = transformers.AutoTokenizer.from_pretrained(folder)(texts, padding=True)
    model = transformers.AutoModel.from_pretrained(folder).eval()
    first = model(**tokens.convert_to_tensors("pt")).last_hidden_state[:, 0]
    expected = torch.nn.functional.normalize(torch.tanh(dense(first))).detach().numpy()
    np.testing.assert_allclose(Encoder(str(tmp_path)).embed(texts), expected, atol=1e-5)
    assert (Encoder(str(tmp_path)).max_tokens, Encoder(str(tmp_path), 30).max_tokens) == (12, 30)


def test_a_static_model_is_the_mean_of_its_rows_after_its_prompt(folder, tmp_path):
    from sentence_transformers import SentenceTransformer, models

    table = np.random.default_rng(0).standard_normal((65, 8)).astype(np.float32)
    static = models.StaticEmbedding(transformers.AutoTokenizer.from_pretrained(folder), table)
    prompts = {"query": "en1 ", "document": "en2 "}
    SentenceTransformer(modules=[static], prompts=prompts).save(
        str(tmp_path), create_model_card=False
    )
    encoder, rows = Encoder(str(tmp_path), 3), table[5:]
    found = [encoder.embed(["en7 en8 en9"], searched=each)[0] for each in (False, True)]
    np.testing.assert_allclose(found, rows[[[1, 7, 8], [2, 7, 8]]].mean(axis=1), atol=1e-5)
    assert encoder.whole_words() == []  # They all have digits.


def test_a_downloaded_model_is_loaded_from_its_folder(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("SENTENCE_TRANSFORMERS_HOME", str(tmp_path))
    shutil.copytree(folder, tmp_path / "models--some--model/snapshots/1")
    for name in "refs", ".no_exist/1":
        (tmp_path / "models--some--model" / name).mkdir(parents=True)
    (tmp_path / "models--some--model/.no_exist/1/modules.json").touch()
    (tmp_path / "models--some--model/refs/main").write_text("1")
    assert (Encoder("some/model").embed(["en1"]) == Encoder(folder).embed(["en1"])).all()


def test_an_encoder_stands_in_for_a_space(folder):
    sets = [{"en": documents("en", 60, seed)} for seed in range(3)]
    score = evaluate_classification(None, *sets, encoder=folder, epochs=80, seeds=1)
    assert score.accuracy > 90
    assert f"vectors:{folder}|tokens:40|" in score.signature


def test_refusals(folder, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="--max-tokens must be from 3 to 40"):
        Encoder(folder, 41)
    with pytest.raises(InputError, match="cannot be loaded"):
        Encoder(str(tmp_path))
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(MissingExtraError, match=r"\[encoders\]"):
        Encoder(folder)


def test_an_encoder_retrieves_by_cosine(folder):
    texts = list(dict.fromkeys(text for _, text in documents("en", 20, 0)))
    pairs = [(text.upper(), text) for text in texts[:9]] + [(texts[9].upper(), texts[10])]
    score = evaluate_retrieval(None, pairs, "a", "en", documents=texts, encoder=folder)
    assert (score.p_at_1, score.documents) == (90, 20)


def test_consistency_is_the_divergence_from_sharpened_sure_answers():
    clean = torch.tensor([[3.0, 0, 0], [1.0, 0, 0]], requires_grad=True)
    noised = torch.tensor([[0.5, 1, 0], [0, 2.0, 0]], requires_grad=True)
    loss = fine_tuning.consistency(clean, noised)
    expected = entropy(softmax(np.array([3, 0, 0]) / 0.4), softmax([0.5, 1, 0])) / 2
    assert loss.item() == pytest.approx(expected, abs=1e-5)
    loss.backward()
    assert clean.grad is None and noised.grad[0].any() and not noised.grad[1].any()


def test_noise_drops_a_tenth_of_the_words_and_swaps_a_tenth_for_neighbours(space):
    words = fine_tuning.Noise(space["en"], np.random.default_rng(0))("En7 " * 2000).split()
    assert (len(words), words.count("En7")) == pytest.approx((1800, 1600), abs=50)
    assert set(words) == {"En7", *(each.word for each in space.neighbours("en7", "en", 5))}


def test_fine_tuning_learns_the_labels_and_uses_the_unlabelled_text(folder, space):
    sets = [{"en": documents("en", 30, seed)} for seed in range(3)]
    corpus = {"en": [text for _, text in documents("en", 50, 4)]}
    with mock.patch.object(fine_tuning, "consistency", wraps=fine_tuning.consistency) as used:
        score = evaluate_fine_tuning(
            folder, *sets, corpus=corpus, space=space, steps=60, batch=8, rate=0.01, threads=1
        )
    assert score.accuracy > 90 and used.called
    assert "|tokens:38|steps:60|" in score.signature
