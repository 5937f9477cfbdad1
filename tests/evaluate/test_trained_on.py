"""Test sentences and documents that were trained on are left out of the score, and counted."""

from dataclasses import replace

import numpy as np
import pytest
from topics import documents, sentences

import isogloss
from isogloss import InputError, Space
from isogloss.sentences.seen import hashes_of

PAIRS = list(zip(sentences("de", 20, 60), sentences("en", 20, 60), strict=True))
TRAIN, TEST = {"en": documents("en", 60, 0)}, documents("en", 30, 1)
# Labelled wrongly, so that any of them that is scored shows.
REPEATED = [("sea", text.upper()) for label, text in TRAIN["en"][:12] if label != "sea"]


def having_seen(space, pairs):
    seen = {"de": hashes_of([own.split() for own, _ in pairs])}
    return Space(space.languages, models=replace(space.models, seen_lines=seen))


def test_retrieval(space, caplog):
    wrong = [(f"{own.upper()}!", "en1") for own, _ in PAIRS[:5]]
    score = isogloss.evaluate_retrieval(
        having_seen(space, PAIRS[:5]), wrong + PAIRS[5:], "de", "en"
    )
    assert [score.as_dict()[key] for key in ("p_at_1", "queries", "trained_on")] == [100, 15, 5]
    assert "5 of the 20 sentences were trained on" in caplog.text
    with pytest.raises(InputError, match="all 20 sentences were trained on"):
        isogloss.evaluate_retrieval(having_seen(space, PAIRS), PAIRS, "de", "en")


def test_spaces_are_compared_on_the_sentences_that_none_has_seen(space):
    spaces = {"a": having_seen(space, PAIRS[:5]), "b": having_seen(space, PAIRS[3:8])}
    verdict = isogloss.compare(spaces, sentences={"de:en": PAIRS}, samples=10)
    assert (verdict["items"], verdict["trained_on"]) == (12, 8)


def test_classification(space):
    mixed = {"en": REPEATED + TEST}
    scores = isogloss.evaluate_classification(space, TRAIN, mixed, mixed).as_dict()
    assert (scores["accuracy"], scores["dev_accuracy"], scores["trained_on"]) == (100, 100, 8)
    assert scores["tests"]["en"]["documents"] == 30
    verdict = isogloss.compare({"a": space, "b": space}, train=TRAIN, test=mixed, samples=10)
    assert (verdict["items"], verdict["trained_on"], verdict["spaces"][0]["score"]) == (30, 8, 100)
    with pytest.raises(InputError, match="all 60 documents were trained on"):
        isogloss.evaluate_classification(space, TRAIN, None, TRAIN)


def test_tagging_also_by_a_saved_tagger(space, tmp_path, caplog):
    rows = np.random.default_rng(0).integers(60, size=(50, 5))
    tagged = [[(f"en{word}", "AB"[word % 2]) for word in row] for row in rows]
    train, test = {"en": tagged[:40]}, {"en": tagged[30:]}
    isogloss.fit_tagger(space, train, "en", out=tmp_path / "tagger")
    for given in ({"train": train}, {"tagger": tmp_path / "tagger"}):
        scores = isogloss.evaluate_tagging(space, test, **given).as_dict()
        assert (scores["tokens"], scores["trained_on"]) == (50, 10)
    scores = isogloss.evaluate_tagging(space, train, train=train).as_dict()
    assert (scores["tokens"], scores["trained_on"]) == (200, 40) and "is no test" in caplog.text


def test_spaces_are_compared_on_the_words_that_none_lists(planted_space):
    spaces = {"a": planted_space(listed=20), "b": planted_space(listed=30)}
    words = [(f"de{n}", f"en{n}") for n in range(15, 40)]
    verdict = isogloss.compare(spaces, dictionary={"de:en": words}, samples=10)
    assert (verdict["items"], verdict["trained_on"]) == (10, 15)
