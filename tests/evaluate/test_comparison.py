"""McNemar's test, the bootstrap, and spaces on the same items."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom
from statsmodels.stats.contingency_tables import mcnemar as two_sided

from isogloss import InputError, Space, compare, evaluate_similarity, evaluate_translation
from isogloss.evaluate.comparison import Contest
from isogloss.evaluate.significance import mcnemar

WORDS = [(f"de{i}", f"en{i}") for i in range(20, 60)]


@given(st.integers(0, 300), st.integers(1, 300))
def test_mcnemar_is_half_of_statsmodels_two_sided_p(losses, lead):
    wins = losses + lead
    peer = two_sided([[7, wins], [losses, 11]], exact=False, correction=True)
    assert mcnemar(wins, losses) == pytest.approx(peer.pvalue / 2, rel=1e-9)


@pytest.mark.parametrize(("wins", "losses"), [(40, 60), (50, 50), (60, 40)])
def test_mcnemar_is_near_the_exact_tail_on_either_side(wins, losses):
    assert mcnemar(wins, losses) == pytest.approx(binom.sf(wins - 1, 100, 0.5), abs=1e-3)


def test_systems_that_never_differ_have_p_of_one():
    assert mcnemar(0, 0) == 1


def test_intervals_are_those_of_a_share_and_are_paired():
    first = np.arange(1000) < 400
    second = np.arange(1000) < 420
    verdict = Contest.of_hits("p_at_1", {"a": first, "b": second}).judge()
    margin = 1.96 * 100 * np.sqrt(0.4 * 0.6 / 1000)
    assert verdict["spaces"][0]["interval"] == pytest.approx((40 - margin, 40 + margin), abs=0.3)
    [found] = verdict["differences"]
    margin = 1.96 * 100 * np.sqrt(0.02 * 0.98 / 1000)
    assert found["interval"] == pytest.approx((2 - margin, 2 + margin), abs=0.15)
    assert (found["space"], found["against"], found["wins"], found["losses"]) == ("b", "a", 20, 0)
    assert found["p"] == mcnemar(20, 0)


def shortened(space, words):
    cut = {
        c: replace(e, words=e.words[:words], vectors=e.vectors[:words]) for c, e in space.items()
    }
    return Space(cut)


def test_translation_is_compared_on_the_words_that_all_cover(planted_space):
    spaces = {
        "noisy": planted_space(noise=1.2),
        "short": shortened(planted_space().languages, 50),
    }
    verdict = compare(spaces, dictionary={"de:en": WORDS})
    alone = evaluate_translation(spaces["noisy"], WORDS[:30], "de", "en").p_at_1
    assert verdict["items"] == 30
    assert [each["score"] for each in verdict["spaces"]] == pytest.approx([alone, 100])
    assert verdict["differences"][0]["wins"] == round(30 - 0.3 * alone) > 0

    everything = compare(spaces, dictionary={"de:en": WORDS}, all_items=True)
    assert (everything["items"], everything["spaces"][1]["score"]) == (40, 75)


def test_a_word_with_two_translations_is_one_item(space):
    words = [*WORDS, ("DE20", "en5"), ("de21", "en6")]
    assert compare({"a": space, "b": space}, dictionary={"de:en": words})["items"] == 40


def test_no_common_word_is_refused(space):
    spaces = {"whole": space, "short": shortened(space.languages, 10)}
    with pytest.raises(InputError, match="only 0 test items"):
        compare(spaces, dictionary={"de:en": WORDS})


def test_similarity_has_intervals_and_no_p(planted_space):
    spaces = {"a": planted_space(noise=1), "b": planted_space()}
    vectors = spaces["b"]["en"].unit_vectors
    pairs = [(f"en{i}", f"en{i + 1}", float(vectors[i] @ vectors[i + 1])) for i in range(59)]
    verdict = compare(spaces, pairs={"en": [*pairs, ("en1", "zzz", 0)]}, samples=200)
    expected = [evaluate_similarity(spaces["a"], pairs, "en").spearman, 100]
    assert [each["score"] for each in verdict["spaces"]] == pytest.approx(expected)
    assert verdict["differences"][0]["interval"][0] > 0
    assert "p" not in verdict["differences"][0]
