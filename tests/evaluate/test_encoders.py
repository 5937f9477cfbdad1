"""A real, tiny BERT with random weights, from a folder."""

import json
import shutil
import sys

import numpy as np
import pytest
from topics import documents

from isogloss import InputError, MissingExtraError, evaluate_classification
from isogloss.formats.vectors.encoders import Encoder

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
