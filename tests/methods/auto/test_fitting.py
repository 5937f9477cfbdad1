"""The mathematics of `auto`."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from isogloss.core.network import Network, descend, gradients
from isogloss.methods.auto.families import listed_lexemes
from isogloss.methods.auto.held_out import across_frequencies, answerable_share, hold_out, orphans
from isogloss.methods.auto.parts import endings
from isogloss.methods.auto.teaching import with_cores
from isogloss.text.lexicon import Lexicon
from isogloss.text.ngrams import ngram_hashes
from isogloss.training.ridge import fit_subwords
from isogloss.words.adapting import Examples, adapt
from isogloss.words.confidence import calibrate, confidences
from isogloss.words.ranking import usual_network

ALONE = {"x": {}, "y": {}}  # No word has a lemma.


def test_ridge_reaches_the_closed_form():
    words, unseen = ["haus", "häuser", "maus", "banana", "aaaaaaaaaaaaaaaaaaaa"], ["hausmaus", "zz"]
    targets = np.random.default_rng(0).standard_normal((5, 3)).astype(np.float32)
    ridges = np.array([0.7, 2, 0.7, 5, 1])
    table = fit_subwords(words, targets, min_n=2, max_n=4, ridge=ridges, sweeps=50)

    owners, hashes = ngram_hashes(words + unseen, 2, 4)
    columns = np.unique(hashes, return_inverse=True)[1]
    features = np.hstack([np.zeros((7, columns.max() + 1)), np.eye(7)])  # And each word's own.
    np.add.at(features, (owners, columns), 1)
    features /= np.sqrt(features.sum(axis=1, keepdims=True))
    kernel = features @ features[:5].T
    wanted = kernel[5:] @ np.linalg.solve(kernel[:5] + np.diag(ridges), targets)
    np.testing.assert_allclose(table.vectors(unseen), wanted, atol=6e-3)  # The rows have 8 bits.
    assert np.abs(wanted[0]).max() > 0.05


def network_of(flat):
    return Network([], 0, 1, flat[:12].reshape(4, 3), flat[12:15], flat[15:])


def test_the_rankers_gradients_are_those_of_its_loss():
    random = np.random.default_rng(0)
    inputs, right = random.standard_normal((6, 5, 4)), random.random((6, 5)) < 0.25
    hopeful = right.any(axis=1)
    assert 0 < hopeful.sum() < 6

    def loss(flat):
        odds = network_of(flat).log_odds(inputs)
        shares = (np.exp(odds) * right).sum(axis=1) / np.exp(odds).sum(axis=1)
        pointwise = np.logaddexp(0, odds) - right * odds
        return (0.3 * pointwise.sum() - np.log(shares[hopeful]).sum()) / 6

    point = random.standard_normal(19)
    slopes = np.concatenate([each.ravel() for each in gradients(network_of(point), inputs, right)])
    np.testing.assert_allclose(slopes, approx_fprime(point, loss), atol=1e-5)


def test_the_ranker_finds_the_feature_that_marks_the_answer():
    random = np.random.default_rng(0)
    inputs = random.standard_normal((600, 8, 4))
    inputs[..., 3] = 1
    right = inputs[..., 2] == inputs[..., 2].max(axis=1, keepdims=True)
    start = network_of(0.3 * random.standard_normal(19))
    settings = {"steps": 200, "rate": 0.05, "pull": 1e-3, "towards_start": False}
    best = descend(start, inputs[:400], right[:400], **settings).log_odds(inputs[400:]).argmax(1)
    assert right[400:][range(200), best].mean() > 0.9


def test_a_gloss_is_also_taught_without_its_function_words():
    glosses = Lexicon.of([("lya", "to eat"), ("mbwa", "a dog"), ("muti", "kind of tree")])
    cores = set(with_cores(glosses, [], ["to", "a", "of"])) - set(glosses)
    assert cores == {("lya", "eat"), ("mbwa", "dog")}


def test_endings_are_learned_from_the_vocabulary():
    words = ["walk", "walked", "walks", "jump", "jumped", "jumps", "moved", "bus"]
    marks = endings(words, 3).argmax(axis=1).tolist()
    assert marks == [0, 1, 2, 0, 1, 2, 1, 0]


def zipf_text(code, count=5000):
    index = {f"{code}{rank}": rank for rank in range(count)}
    return SimpleNamespace(
        words=list(index), index=index, counts=5 * count // np.arange(1, count + 1)
    )


@pytest.mark.parametrize("thinned", [1, 8], ids=["every word", "mostly frequent words"])
def test_each_band_of_frequency_is_drawn_by_the_root_of_its_size_in_any_dictionary(thinned):
    text, random = zipf_text("x"), np.random.default_rng(0)
    listed = [word for word, rank in text.index.items() if rank < 600 or rank % thinned == 0]
    drawn = [
        text.index[w] for _ in range(300) for w in across_frequencies(listed, text, 10, random)
    ]
    bands = np.log2(text.counts).astype(int)
    roots = np.bincount(bands) ** 0.5
    shares = np.bincount(bands[drawn], minlength=len(roots)) / len(drawn)
    np.testing.assert_allclose(shares, roots / roots.sum(), atol=0.025)  # Three standard errors.


def test_only_words_that_can_be_answered_are_held_out():
    glosses = "y{}", "y0 y{}", "y0 y99 y{}", "absent{}"  # y0 is a function word.
    lexicon = Lexicon.of((f"x{i}", glosses[i % 4].format(i)) for i in range(100, 900))
    held = hold_out({code: zipf_text(code) for code in "xy"}, {("x", "y"): lexicon}, ALONE, "y", 1)
    assert {int(word[1:]) % 4 for word in held.gold["x", "y"].sources} == {0, 1}
    folds = list(held.folds({("x", "y"): lexicon}))
    assert [len(fold.gold["x", "y"]) for fold in folds] == [120] * 3
    for fold in folds:
        assert not set(fold.gold["x", "y"].sources) & set(fold.training["x", "y"].sources)


@pytest.mark.parametrize(("tokens", "share"), [(2_000_000, 0.75), (200_000, 1)])
def test_only_a_large_text_shows_that_a_word_cannot_be_answered(tokens, share):
    lexicon = Lexicon.of((f"x{i}", f"y{i}" if i % 4 else "absent") for i in range(100, 900))
    source, target = zipf_text("x"), zipf_text("y")
    target.corpus = SimpleNamespace(tokens=range(tokens))
    assert answerable_share(lexicon, source, target) == share


def test_confidence_allows_for_the_words_that_could_not_be_held_out():
    usual, random = usual_network(), np.random.default_rng(0)
    features = usual.mean + usual.spread * random.standard_normal((400, 4, len(usual.mean)))
    odds = np.sort(usual.log_odds(usual.inputs(features)))[:, ::-1]
    right, unseen = usual.log_odds(usual.inputs(features)) == odds[:, :1], np.zeros(400, bool)
    for share in (1, 0.7):
        calibration = adapt(
            usual, Examples(features, right, unseen, ~unseen), 120_000, share
        ).calibration
        firsts = confidences(0.1 * odds, unseen, calibration)[:, 0]
        assert share - 0.15 < firsts.mean() < share


def test_a_small_dictionary_adapts_the_ranking_and_a_complete_one_does_not():
    usual, random = usual_network(), np.random.default_rng(0)
    noise = random.standard_normal((200, 4, len(usual.mean)), np.float32)
    right = noise[..., 3] == noise[..., 3].max(axis=1, keepdims=True)
    held = Examples(
        usual.mean + usual.spread * noise, right, np.zeros(200, bool), np.ones(200, bool)
    )
    small, complete = (adapt(usual, held, pairs) for pairs in (3000, 120_000))
    assert small.network.direct[3] > usual.direct[3] + 0.05
    assert complete.network is usual and complete.calibration


def test_no_held_out_word_is_trained_on():
    lexicon = Lexicon.of((f"x{i}", f"y{(i + j) % 5000}") for i in range(5500) for j in (0, 7))
    held = hold_out({code: zipf_text(code) for code in "xy"}, {("x", "y"): lexicon}, ALONE, "y", 1)
    trained = {word for pair in held.training["x", "y"] for word in pair}
    forward, backward = (set(held.gold[pair].sources) for pair in (("x", "y"), ("y", "x")))
    assert (len(forward), len(backward)) == (1550, 500)  # x has unseen words.
    assert not (forward | backward) & trained


@pytest.mark.parametrize("words", [600, 3000], ids=["three trials", "one"])
def test_most_words_are_held_out_with_their_whole_lexeme(words):
    lexicons = {("x", "y"): Lexicon.of((f"x{i}", f"y{i}") for i in range(words))}
    lemmas = {f"x{i}": f"x{i % (words // 4)}" for i in range(words)}
    held = hold_out({c: zipf_text(c) for c in "xy"}, lexicons, {"x": lemmas, "y": {}}, "y", 1)
    for fold in held.folds(lexicons):
        left = {lemmas[word] for word in fold.training["x", "y"].sources}
        gold = set(fold.gold["x", "y"].sources)
        whole = gold & fold.groups["x"].lemmas.keys()
        assert 0.5 < len(whole) / len(gold) < 0.85
        assert not left & {lemmas[word] for word in whole}
        assert left & {lemmas[word] for word in gold - whole}


def test_a_form_that_the_morphology_missed_joins_by_its_spelling_and_meaning():
    pairs = [("kind", "child"), ("kinder", "children"), ("balg", "child"), ("rind", "cow")]
    english = {"child": "child", "children": "child", "cow": "cow"}
    lemmas = {"de": {word: word for word, _ in pairs}, "en": english}
    found = listed_lexemes(lemmas, {("de", "en"): Lexicon.of(pairs)})["de"]
    assert found["kind"] == found["kinder"] and len(set(found.values())) == 3


def test_a_word_that_loses_all_its_entries_is_also_an_example():
    texts = {code: zipf_text(code) for code in "xy"}
    lexicon = Lexicon.of((f"x{i}", f"y{i // 2}") for i in range(2000))
    held = hold_out(texts, {("x", "y"): lexicon}, ALONE, "y", 1)
    found = orphans(texts, {("x", "y"): lexicon}, held, ("y", "x")).translations()
    lost = set(lexicon.targets) - {*held.training["x", "y"].targets, *held.gold["y", "x"].sources}
    assert len(lost) > 50
    assert found == {word: lexicon.reversed().translations()[word] for word in lost}


def test_only_words_with_no_listed_form_are_scored():
    usual, random = usual_network(), np.random.default_rng(0)
    features = usual.mean + usual.spread * random.standard_normal((40, 4, len(usual.mean)))
    odds, whole = usual.log_odds(usual.inputs(features)), np.arange(40) < 30
    right = (odds == odds.max(axis=1, keepdims=True)) & (np.arange(40) >= 15)[:, None]
    held = Examples(features, right, np.zeros(40, bool), whole)
    score = adapt(usual, held).score
    assert (score["words"], score["p_at_1"]) == (30, 50)
    assert adapt(usual, held, answerable=0.8).score["p_at_1"] == 40


def test_calibration_recovers_planted_chances():
    random = np.random.default_rng(0)
    scores = -np.sort(random.normal(0, 0.15, (4000, 10)))
    unseen = np.arange(len(scores)) % 3 == 0
    true = confidences(scores, unseen, [0.8, 7.0, 0.4, -2.0])
    assert true[unseen, 0].mean() < true[~unseen, 0].mean() - 0.2
    right = random.random(true.shape) < true
    fitted = confidences(scores, unseen, calibrate(scores, unseen, right))
    assert np.abs(fitted - true).max() < 0.05
