"""The mathematics of `auto`."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from isogloss.methods.auto.held_out import hold_out, like_the_corpus
from isogloss.methods.auto.parts import gather_parts, spelling_table
from isogloss.methods.auto.placement import Monolingual, place
from isogloss.methods.auto.sizes import Widths
from isogloss.methods.auto.weights import USUAL_WEIGHTS, Lists, fit_weights, ranking_loss
from isogloss.space.confidence import calibrate, confidences
from isogloss.space.language import Language
from isogloss.space.subwords import SubwordTable
from isogloss.space.transform import unit
from isogloss.text.lexicon import Lexicon
from isogloss.text.ngrams import ngram_hashes
from isogloss.training.ridge import fit_subwords


def made_up_words(random, count):
    return list(
        dict.fromkeys("".join(random.choice(list("abcdefghijkl"), 7)) for _ in range(count))
    )


def test_ridge_reaches_the_closed_form():
    words, unseen = ["haus", "häuser", "maus", "banana", "aaaaaaaaaaaaaaaaaaaa"], ["hausmaus", "zz"]
    targets = np.random.default_rng(0).standard_normal((5, 3)).astype(np.float32)
    table = fit_subwords(words, targets, min_n=2, max_n=4, ridge=0.7, sweeps=50)

    owners, hashes = ngram_hashes(words + unseen, 2, 4)
    columns = np.unique(hashes, return_inverse=True)[1]
    features = np.hstack([np.zeros((7, columns.max() + 1)), np.eye(7)])  # And each word's own.
    np.add.at(features, (owners, columns), 1)
    features /= np.sqrt(features.sum(axis=1, keepdims=True))
    kernel = features @ features[:5].T
    wanted = kernel[5:] @ np.linalg.solve(kernel[:5] + 0.7 * np.eye(5), targets)
    np.testing.assert_allclose(table.vectors(unseen), wanted, atol=1e-3)
    assert np.abs(wanted[0]).max() > 0.05


def test_the_ranking_loss_has_the_right_gradients():
    random = np.random.default_rng(0)
    left, right = random.standard_normal((6, 1, 7, 5)), random.standard_normal((6, 4, 7, 5))
    products = (a @ b.swapaxes(-1, -2) for a, b in ((left, right), (left, left), (right, right)))
    traits = random.random((6, 1, 4)), random.random((6, 4, 4))
    lists = Lists(*products, *traits, random.random((6, 4)), np.tile([True, False], (6, 2)))

    def at(flat):
        return ranking_loss(lists, flat[:28].reshape(7, 4), flat[28:56].reshape(7, 4), flat[56])

    point = random.standard_normal(57)
    gradient = np.concatenate([np.ravel(part) for part in at(point)[1:]])
    np.testing.assert_allclose(gradient, approx_fprime(point, lambda x: at(x)[0]), atol=1e-4)


@pytest.fixture(scope="module")
def planted():
    """Two languages whose vectors are noisy turns of each other, with unrelated spellings."""
    random, spelling = np.random.default_rng(0), spelling_table(12, 1)
    meanings, models = random.standard_normal((900, 12)), {}
    for code in "xy":
        words, turn = made_up_words(random, 1000)[:900], np.linalg.qr(random.random((12, 12)))[0]
        vectors = np.float32((meanings + 0.3 * random.standard_normal((900, 12))) @ turn)
        table = SubwordTable(np.float32(random.standard_normal((99, 12))), 3, 6)
        noise = np.float32(random.standard_normal((900, 12)))
        language = Language(words, vectors, subwords=(table,))
        models[code] = Monolingual(language, noise, np.full(900, 30), spelling.vectors(words))
    pairs = list(zip(*(models[code].language.words for code in "xy"), strict=True))
    lexicons = {("x", "y"): Lexicon.of(pairs[:500])}
    parts = gather_parts(models, place(models, lexicons, "y"), spelling, lexicons, Widths.of(28))
    return parts, Lexicon.of(pairs[500:])


def test_the_weights_move_to_the_one_part_that_carries_meaning(planted):
    parts, gold = planted
    fitted = fit_weights(parts, {("x", "y"): gold})["x"][:, 0]
    usual = fit_weights(parts, {})["x"][:, 0]
    noise = [1, 2, 4]  # Own spelling, contexts and predicted spelling.
    assert (np.abs(fitted[noise]) / fitted[0]).sum() < (usual[noise] / usual[0]).sum() / 2


def test_the_saved_tables_give_unseen_words_their_weighted_parts(planted):
    parts, unseen = planted[0]["x"], ["abcabcab", "lkjihg"]
    language = parts.language(USUAL_WEIGHTS)
    wanted = unit(parts.vectors(unseen, USUAL_WEIGHTS))
    np.testing.assert_allclose(unit(language.lookup(unseen)), wanted, atol=1e-5)


def zipf_text(code, count=5000):
    index = {f"{code}{rank}": rank for rank in range(count)}
    return SimpleNamespace(index=index, counts=5 * count // np.arange(1, count + 1))


def test_held_out_words_have_the_frequencies_of_the_corpus():
    text = zipf_text("x")
    listed = [word for word, rank in text.index.items() if rank < 1200 or rank % 8 == 0]
    drawn = like_the_corpus(listed, text, 150, np.random.default_rng(0))
    assert np.median([text.index[word] for word in listed]) < 900
    assert np.median([text.index[word] for word in drawn]) == pytest.approx(2500, abs=400)


def test_no_held_out_word_is_trained_on_or_serves_twice():
    lexicon = Lexicon.of((f"x{i}", f"y{(i + j) % 5000}") for i in range(5500) for j in (0, 7))
    held = hold_out({code: zipf_text(code) for code in "xy"}, {("x", "y"): lexicon}, 1)
    trained = {word for pair in held.training["x", "y"] for word in pair}
    for pair in (("x", "y"), ("y", "x")):
        tuning, scoring = set(held.tuning[pair].sources), set(held.scoring[pair].sources)
        assert (
            len(tuning) == len(scoring) == (275 if pair[0] == "x" else 250)
        )  # x has unseen words.
        assert not tuning & scoring
        assert not (tuning | scoring) & trained


def test_calibration_recovers_planted_chances():
    random = np.random.default_rng(0)
    scores = -np.sort(random.normal(0, 0.15, (4000, 10)))
    unseen = np.arange(len(scores)) % 3 == 0
    true = confidences(scores, unseen, [0.8, 7.0, 0.4, -2.0])
    assert true[unseen, 0].mean() < true[~unseen, 0].mean() - 0.2
    right = random.random(true.shape) < true
    fitted = confidences(scores, unseen, calibrate(scores, unseen, right))
    assert np.abs(fitted - true).max() < 0.05
