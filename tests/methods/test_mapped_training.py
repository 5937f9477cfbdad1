"""`skipgram`, `cbow` and the three joint methods, on generated text."""

from dataclasses import replace

import numpy as np
import pytest
from rotations import clustered, rotated

import isogloss
from isogloss.core.errors import InputError, NoAlignmentError
from isogloss.methods import joint_align
from isogloss.methods.joint_align import reallocate, refine
from isogloss.space.language import Language
from isogloss.text.lexicon import Lexicon
from isogloss.training import loop

QUICK = {"dim": 24, "sample": 0.01, "epochs": 4, "threads": 1}


@pytest.fixture(scope="module")
def data(toy):
    # One spelling is common in both languages, and another strays once into the wrong one.
    corpora = {code: sentences + ["okay okay"] * 20 for code, sentences in toy.corpora.items()}
    corpora["toy"].append("horse")
    return replace(toy, corpora=corpora)


def trained(data, method, dictionary=None, **settings):
    dictionaries = {"toy:en": dictionary or data.dictionary}
    return isogloss.train(data.corpora, dictionaries, method=method, **QUICK | settings)


def precision(space, pairs):
    return isogloss.evaluate_translation(space, pairs, "toy", "en").all_words.p_at_5


@pytest.mark.parametrize(
    ("method", "held_out", "unseen"),
    [("skipgram", 76, 68), ("cbow", 44, 40), ("joint-replace", 37, 60), ("joint-align", 59, 58)],
)
def test_held_out_and_unseen_words_are_translated(data, method, held_out, unseen):
    """Each method falls below its bounds with half the epochs, or with no sub-words."""
    spaces = [trained(data, method, seed=seed) for seed in (1, 2, 3)]  # They differ by 10 points.
    assert np.mean([precision(space, data.held_out) for space in spaces]) > held_out
    assert np.mean([precision(space, data.unseen) for space in spaces]) > unseen


def test_one_language_is_trained_and_not_mapped(data):
    space = isogloss.train({"en": data.corpora["en"]}, method="skipgram", **QUICK)
    assert space["en"].chain == ()
    assert "horses" in [each.word for each in space.neighbours("horse", "en", 5)]


def test_joint_has_one_vector_for_a_spelling_and_learns_no_translations(data):
    space = trained(data, "joint")
    assert set(space["toy"].words) & set(space["en"].words) == {"okay", "horse"}
    np.testing.assert_array_equal(space.vector("horse", "toy"), space.vector("horse", "en"))
    assert precision(space, data.held_out) < 20


@pytest.mark.parametrize("reallocation", [False, True])
@pytest.mark.parametrize("refinement", [False, True])
def test_either_step_of_joint_align_can_be_switched_off(data, reallocation, refinement):
    switches = {"reallocation": reallocation, "refinement": refinement}
    space = trained(data, "joint-align", aligner="vecmap", epochs=1, **switches)
    assert space.knows("horse", "toy") != reallocation
    assert bool(space["toy"].chain) == refinement
    np.testing.assert_allclose(space.vector("okay", "toy"), space.vector("okay", "en"), atol=1e-6)


def test_reallocation_goes_by_relative_frequency():
    def language(**counts):
        return Language(list(counts), np.eye(len(counts)), counts=np.array([*counts.values()]))

    languages = {"de": language(die=50, hotel=2, the=1), "en": language(the=500, die=40, hotel=20)}
    tokens = {"de": 100, "en": 1000}
    usual, strict = (reallocate(languages, tokens, gamma) for gamma in (0.9, 0.95))
    assert (usual["de"].words, usual["en"].words) == (["die", "hotel"], ["the", "hotel"])
    assert strict["en"].words == ["the", "die", "hotel"]  # German has 93% of "die".
    np.testing.assert_array_equal(usual["en"].vectors, np.eye(3)[[0, 2]])


def test_refinement_leaves_shared_words_out():
    table, shared = clustered(100), clustered(1, seed=1)
    languages = {
        code: Language([*(f"{code}{i}" for i in range(100)), "hotel"], np.vstack([own, shared]))
        for code, own in (("de", rotated(table)), ("en", table))
    }
    pairs = [(f"de{i}", f"en{i}") for i in range(30)] + [("hotel", "en1"), ("de1", "hotel")]
    aligned, notes = refine(languages, {("de", "en"): Lexicon.of(pairs)}, "procrustes", "en")
    assert notes["alignment"]["de"] == {"pairs": 30, "shared": 1}
    np.testing.assert_allclose(aligned["de"].vectors, aligned["en"].vectors, atol=0.06)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"gamma": 0.5}, "--gamma must be above 0.5"),
        ({"aligner": "vecmap-identical"}, "shares and does not map"),
        ({"aligner": "best"}, "unknown aligner"),
        ({"dictionary": [("okay", "okay"), ("okay", "cow")]}, "no usable pair"),
    ],
)
def test_joint_align_refuses_before_training(data, monkeypatch, settings, message):
    monkeypatch.delattr(joint_align, "train_on_mixture")
    with pytest.raises(InputError, match=message):
        trained(data, "joint-align", **settings)


@pytest.mark.parametrize("method", ["skipgram", "joint-replace", "joint-align"])
def test_a_missing_dictionary_is_refused(data, method):
    with pytest.raises(InputError, match="needs a dictionary"):
        isogloss.train(data.corpora, method=method, **QUICK)


def test_training_outlives_an_aligner_that_fails(data, tmp_path, monkeypatch):
    settings = {"out": tmp_path / "space", "epochs": 1, "max_words": 70}  # Too few to judge by.
    with pytest.raises(NoAlignmentError):
        trained(data, "skipgram", aligner="vecmap-unsupervised", **settings)
    monkeypatch.delattr(loop.Batches, "draw")
    trained(data, "skipgram", aligner="vecmap", resume=True, **settings)
    assert isogloss.load(tmp_path / "space").metadata["options"]["aligner"] == "vecmap"


def test_languages_that_train_side_by_side_each_get_all_their_batches(data, monkeypatch):
    drawn, draw = {}, loop.Batches.draw

    def listed(batches, number, *others, **named):
        drawn.setdefault(batches, []).append(number)
        return draw(batches, number, *others, **named)

    monkeypatch.setattr(loop.Batches, "draw", listed)
    space = trained(data, "skipgram", threads=2)
    assert [sorted(numbers) for numbers in drawn.values()] == [list(range(4 * 8))] * 2
    assert [len(losses) for losses in space.metadata["losses"].values()] == [4, 4]
    assert precision(space, data.held_out) > 70
