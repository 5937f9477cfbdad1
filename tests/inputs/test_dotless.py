"""Whether I is the capital of i or of ı follows the language's text, and then its code."""

import numpy as np
import pytest

import isogloss
from isogloss.inputs.texts import Sources, read_inputs
from isogloss.space.language import Language

TURKISH = ["Irmak bir kıyıdan ötekine akıyor.", "İnsanlar ırmak kenarında."]
ENGLISH = ["I think Istanbul is big, and it is similar in spirit to Diyarbakır."]


def read(code, lines):
    inputs = read_inputs(Sources.of({code: lines}), {})
    return inputs.corpora[code].words, inputs.tokenizers[code]


@pytest.mark.parametrize(
    ("code", "lines", "first"),
    [
        ("tr", TURKISH, ["ırmak", "bir"]),
        ("own", TURKISH, ["ırmak", "bir"]),
        ("az", ["Irmaq bir"], ["ırmaq", "bir"]),
        ("en", ENGLISH, ["i", "think", "istanbul"]),
        pytest.param("tr", ["I think it is"] * 500, ["i", "think"], id="tr for translation"),
    ],
)
def test_the_capital_i_is_lowered_as_the_language_writes_it(code, lines, first):
    assert read(code, lines)[0][: len(first)] == first


def test_a_saved_space_keeps_its_rule(tmp_path):
    words, tokenizer = read("tr", TURKISH)
    vectors = np.eye(len(words), dtype=np.float32)
    languages = {"tr": Language(words, vectors, tokenizer), "tur": Language(words, vectors)}
    isogloss.Space(languages).save(tmp_path / "space")
    space = isogloss.load(tmp_path / "space")
    assert [space[code].spell("Irmak") for code in languages] == ["ırmak", "irmak"]
