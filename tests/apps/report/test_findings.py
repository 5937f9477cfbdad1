from dataclasses import replace

import numpy as np
import pytest

from isogloss import Space, evaluate_translation
from isogloss.apps.report.advice import advise
from isogloss.apps.report.findings import examine
from isogloss.apps.report.verdict import judge


def examined(space, pairs):
    return examine(space, "de", "en", evaluate_translation(space, pairs, "de", "en"))


def test_bands_and_samples_follow_the_planted_errors(planted_space):
    space = planted_space(words=120)
    found = examined(space, [(f"de{i}", f"en{i if i < 70 else 0}") for i in range(20, 120)])
    scores = {name: (band.words, band.p_at_1) for name, band in found.bands.items()}
    assert scores == {"21–45": (25, 100), "46–70": (25, 100), "71–95": (25, 0), "96–120": (25, 0)}
    assert (found.right[0].word, found.wrong[0].word) == ("de20", "de70")
    assert all(each.prediction == each.word.replace("de", "en") for each in found.wrong)
    assert "falls from 100% for the most frequent words to 0%" in " ".join(advise(space, found))


def test_words_that_never_occur_share_one_band_and_the_commonest_missing_are_listed(planted_space):
    space = planted_space(words=200, listed=150)
    space["de"].counts[50:] = 0
    found = examine(space, "de", "en", None)
    sizes = {name: band.words for name, band in found.bands.items()}
    assert sizes == {"1–25": 25, "26–50": 25, "Never seen": 100}
    assert list(found.unlisted) == [f"de{i}" for i in range(150, 162)]


def test_without_a_test_set_the_training_words_are_scored_and_called_so(space):
    found = examine(space, "en", "de", None)
    assert (found.tested, found.score.covered.words, found.usable_pairs) == (False, 20, 20)
    assert "No test set" in advise(space, found)[0]


def test_leaked_and_uncovered_test_words_are_pointed_out(space):
    clean = [(f"de{i}", f"en{i}") for i in range(20, 24)]
    assert "test words" not in " ".join(advise(space, examined(space, clean)))
    pairs = [*clean, ("de1", "en1"), *((f"new{i}", "en1") for i in range(5))]
    advice = " ".join(advise(space, examined(space, pairs)))
    assert "1 of the 10 test words are in the training" in advice and "Only 44%" in advice


def test_a_hub_is_found_and_counted(space):
    assert not any(
        "first answer" in line for line in advise(space, examine(space, "de", "en", None))
    )
    alike = np.tile(space["en"].vectors[7], (60, 1)) + 0.01 * space["de"].vectors
    space = Space({"de": replace(space["de"], vectors=alike), "en": space["en"]})
    assert examine(space, "de", "en", None).hubs.words[0][:2] == ("en7", 60)
    found = examine(space, "de", "en", None)
    assert "“en7” is the first answer" in advise(space, found)[-1]


def test_test_words_are_not_among_those_that_the_dictionary_lacks(space):
    found = examined(space, [(f"de{i}", f"en{i}") for i in range(20, 55)])
    assert list(found.unlisted) == [f"de{i}" for i in range(55, 60)]


@pytest.mark.parametrize(
    ("words", "shift", "useful", "summary"),
    [
        (60, 0, True, "translates German into English well"),
        (60, 1, False, "of no use"),
        (40, 0, None, "not known"),
    ],
)
def test_the_verdict_rests_on_words_that_were_not_trained_on(space, words, shift, useful, summary):
    pairs = [(f"de{i}", f"en{i - shift * (i >= 20)}") for i in range(words)]
    verdict = judge(space, examined(space, pairs))
    assert verdict.useful is useful and summary in verdict.summary
    assert verdict.basis.startswith("On 40 test words") == (useful is not None)


def test_a_language_with_no_text_is_said_to_have_none(space):
    space["de"].counts[:] = 0
    space.metadata["inputs"] = {"pretrained": {"en": "some/model"}}
    advice = " ".join(advise(space, examine(space, "de", "en", None)))
    assert "saw no German text" in advice and "tokens" not in advice
