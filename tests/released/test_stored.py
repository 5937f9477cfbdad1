"""An index and a classifier in each stored format, made in the released space, still answer."""

from pathlib import Path

import pytest

import isogloss

STORED, RELEASE = (Path(__file__).with_name(name) for name in ("stored-in-5a3b478", "5a3b478"))
DOCUMENTS = (RELEASE / "documents.txt").read_text("utf-8").splitlines()


def test_an_index_of_format_1():
    space, index = isogloss.load(RELEASE / "space"), isogloss.load_index(STORED / "index-1")
    [matches] = isogloss.search(space, DOCUMENTS[2], index, "toy", "toy", 2, vectors_only=True)
    assert [each[:2] for each in matches] == [(3, DOCUMENTS[2]), (9, DOCUMENTS[8])]
    assert [each.score for each in matches] == pytest.approx([1, 0.988], abs=0.01)


def test_a_classifier_of_format_2():
    space, file = isogloss.load(RELEASE / "space"), STORED / "classifier-2.json"
    found = isogloss.label_documents(space, file, {"toy": DOCUMENTS[:3]})
    assert [each.label for each in found] == ["second", "second", "first"]
    assert [each.probability for each in found] == pytest.approx([0.55, 0.792, 0.614], abs=2e-3)
