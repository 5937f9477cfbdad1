"""A real, tiny BERT with random weights, from a folder."""

import sys

import numpy as np
import pytest
from topics import documents

from isogloss import InputError, MissingExtraError, evaluate_classification
from isogloss.formats.vectors.encoders import Encoder

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")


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
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(MissingExtraError, match=r"\[encoders\]"):
        Encoder(folder)
