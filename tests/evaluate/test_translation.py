import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from isogloss import InputError, Space, compare, evaluate_translation
from isogloss.core.neighbours import search
from isogloss.space.language import Language

PAIRS = [
    *[("s0", "t0"), ("s0", "t5"), ("s1", "t2")],
    *[("s2", "gone"), ("same", "same"), ("lost", "t3")],
]


@pytest.fixture
def identity():
    words = {code: [f"{code}{i}" for i in range(12)] for code in "st"}
    return Space({code: Language(words[code], np.eye(12, dtype=np.float32)) for code in "st"})


@pytest.mark.parametrize("retrieval", ["csls", "nn"])
def test_each_tools_rule_gives_that_tools_score(identity, retrieval):
    scores = evaluate_translation(identity, PAIRS, "s", "t", retrieval=retrieval).as_dict()
    assert (scores["p_at_1"], scores["coverage"]) == (50, 40)  # VecMap and MUSE.
    assert scores["p_at_1_fasttext_rule"] == scores["p_at_1_all"] == 20
    assert scores["p_at_1_joint_align_rule"] == 40
    assert (scores["words"], scores["covered_words"], scores["identical"]) == (5, 2, 20)
    assert scores["mrr"] == pytest.approx(100 * (1 + 1 / 3) / 2)  # s1 finds t1, t0, t2.
    assert f"s:t|retrieval:{retrieval}" in scores["signature"]


@settings(max_examples=20)
@given(st.integers(0, 999), st.sampled_from(["csls", "nn", "isf"]))
def test_ranks_are_places_in_what_translate_lists(planted_space, seed, retrieval):
    space = planted_space(noise=1.5, listed=0, seed=seed)
    pairs = [(f"de{i}", f"en{j}") for i in range(50, 65) for j in (i, i - 50)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "_SCORES_PER_BLOCK", 250)
        score = evaluate_translation(space, pairs, "de", "en", retrieval=retrieval)
    ranks = []
    for result in score.results:
        listed = [s.word for s in space.translate(result.word, "de", "en", 60, retrieval=retrieval)]
        ranks.append(1 + min(listed.index(word) for word in result.gold if word in listed))
        assert (result.rank, result.prediction) == (ranks[-1], listed[0])
    # Sub-words answer for de60 to de64, but do not make them covered.
    assert score.covered.p_at_5 == pytest.approx(100 * np.mean(np.array(ranks[:10]) <= 5))
    assert score.all_words.p_at_10 == pytest.approx(100 * np.mean(np.array(ranks) <= 10))


def test_the_training_dictionary_is_left_out_and_counted(space, caplog):
    space["de"].vectors[[0, 1]] = space["de"].vectors[[1, 0]]
    pairs = [(f"DE{i}", f"en{i}") for i in (0, 1, 30, 31)]
    score = evaluate_translation(space, pairs, "de", "en")
    assert [each.word for each in score.results] == ["de30", "de31"]
    assert (score.p_at_1, score.trained_on) == (100, ("de0", "de1"))
    assert "2 test words are also in the training dictionary" in caplog.text
    assert compare({"a": space, "b": space}, dictionary={"de:en": pairs})["items"] == 2
    scores = evaluate_translation(space, pairs[:2], "de", "en").as_dict()
    assert (scores["p_at_1"], scores["words"], scores["trained_on"]) == (None, 0, 2)


def test_a_word_whose_vector_is_zero_is_covered_and_wrong(identity):
    identity["s"].vectors[0] = 0
    score = evaluate_translation(identity, [("s0", "t0"), ("s1", "t1")], "s", "t")
    assert (score.coverage, score.p_at_1, score.covered.p_at_10) == (100, 50, 50)


def test_swapped_columns_are_refused(identity):
    with pytest.raises(InputError, match="opposite order"):
        evaluate_translation(identity, [pair[::-1] for pair in PAIRS], "s", "t")


def test_unseen_words_with_one_reversed_pair_among_them_are_scored(identity):
    pairs = [(f"new{i}", f"t{i}") for i in range(10)] + [("t1", "s1")]
    score = evaluate_translation(identity, pairs, "s", "t")
    assert (score.coverage, score.p_at_1, score.all_words.p_at_1) == (0, None, 0)


def test_an_empty_test_set_is_refused(identity):
    with pytest.raises(InputError):
        evaluate_translation(identity, [], "s", "t")
