"""The default classifier: logistic regression on sentence vectors."""

import logging
from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from topics import TOPICS, documents

import isogloss
from isogloss import InputError, Space
from isogloss.formats.sources import Source
from isogloss.sentences.encoder import LanguageFit, NgramGuess, SentenceModel
from isogloss.tasks.classify import linear
from isogloss.tasks.classify.perceptron import Examples
from isogloss.tasks.classify.unlabelled import sample_lines

TRAIN, TEST = {"en": documents("en", 60, 0)}, {"de": documents("de", 60, 2)}


def accuracy(space, classifier, rows=TEST["de"]):
    found = isogloss.label_documents(space, classifier, {"de": [text for _, text in rows]})
    return np.mean([each.label == label for each, (label, _) in zip(found, rows, strict=True)])


def test_the_regression_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    labels = np.arange(90) % 3
    vectors = random.standard_normal((90, 5)) + np.eye(5)[labels]
    vectors -= vectors.mean(axis=0)
    vectors /= np.sqrt((vectors**2).sum(axis=1).mean())
    expected = LogisticRegression(C=2).fit(vectors, labels).coef_
    [layer] = linear.regression(7 * vectors + 3, np.eye(3, dtype=np.float32)[labels], 0.5).layers
    np.testing.assert_allclose(7 * layer[:, :-1], expected, atol=0.05)


def test_it_needs_no_dev_set_and_is_checked_on_documents_that_it_has_not_seen(space, caplog):
    fitted = isogloss.fit_classifier(space, TRAIN)
    assert accuracy(space, fitted) > 0.95 and fitted.dev_accuracy > 90 and not caplog.messages
    texts = [
        " ".join(f"en{n}" for n in row)
        for row in np.random.default_rng(0).integers(60, size=(150, 9))
    ]
    guessed = isogloss.fit_classifier(space, {"en": list(zip("abc" * 50, texts, strict=True))})
    assert guessed.dev_accuracy < 45 and guessed.majority == pytest.approx(100 / 3)
    assert "hardly better" in caplog.text


@pytest.mark.parametrize("options", [{}, {"epochs": 200, "seeds": 1}])
def test_a_handful_of_documents_gives_a_classifier_with_no_score(space, tmp_path, options):
    isogloss.fit_classifier(space, {"en": TRAIN["en"][:9]}, out=tmp_path / "file", **options)
    assert isogloss.load_classifier(tmp_path / "file").dev_accuracy is None
    assert accuracy(space, tmp_path / "file") > 0.8


@pytest.fixture
def half_aligned(space):
    """Three of each topic's five words have lost their meaning in de."""
    vectors = space["de"].vectors.copy()
    lost = [word for word in range(15) if word % 5 < 3]
    vectors[lost] = np.random.default_rng(1).standard_normal((9, 16))
    return Space(space.languages | {"de": replace(space["de"], vectors=vectors)})


def test_unlabelled_text_teaches_the_words_that_the_space_got_wrong(half_aligned, tmp_path):
    corpus, file = {"de": [text for _, text in documents("de", 900, 3)]}, tmp_path / "topics.json"
    before = accuracy(half_aligned, isogloss.fit_classifier(half_aligned, TRAIN))
    isogloss.fit_classifier(half_aligned, TRAIN, corpus=corpus, out=file)
    after = accuracy(half_aligned, file)
    assert after > before + 0.08
    score = isogloss.evaluate_classification(half_aligned, TRAIN, None, TEST, corpus=corpus)
    assert score.accuracy == pytest.approx(100 * after)


def test_a_few_labels_of_its_own_do_too(half_aligned):
    before = accuracy(half_aligned, isogloss.fit_classifier(half_aligned, TRAIN))
    both = isogloss.fit_classifier(half_aligned, TRAIN | {"de": documents("de", 9, 4)})
    assert accuracy(half_aligned, both) > before + 0.08


def test_unknown_text_gets_no_label(space, caplog):
    fitted = isogloss.fit_classifier(space, TRAIN)
    with caplog.at_level(logging.WARNING):
        [found] = isogloss.label_documents(space, fitted, {"de": ["xkcq wvzt plrmg"]})
    assert found[1:] == (None, None) and "cannot be read as de" in caplog.text


def test_it_survives_a_small_change_of_its_training_language(space, planted_space):
    assert accuracy(planted_space(noise=0.15), isogloss.fit_classifier(space, TRAIN)) > 0.95


def test_the_sample_of_a_corpus_is_bounded_and_comes_from_all_of_it(monkeypatch):
    monkeypatch.setattr("isogloss.tasks.classify.unlabelled._LINES", 50)
    [lines] = sample_lines({"de": Source.of([f"line {n}" for n in range(1000)])}, 1).values()
    assert len(set(lines)) == 50 and 350 < np.mean([int(line[5:]) for line in lines]) < 650
    [lines] = sample_lines({"de": Source.of(["word " * 2000])}, 1).values()
    assert len(lines) == 5 and sum(len(line.split()) for line in lines) == 2000


def test_dataframes_are_labelled_sets_dictionaries_and_parallel_text(space):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(TRAIN["en"], columns=["Category", "Text"])
    expected = isogloss.fit_classifier(space, TRAIN).networks[0].layers[0]
    for given in (frame.assign(id=range(60)), frame[["Text", "Category"]].set_axis([0, 1], axis=1)):
        found = isogloss.fit_classifier(space, {"en": given}).networks[0].layers[0]
        np.testing.assert_array_equal(found, expected)
    for column in frame.columns:
        with pytest.raises(InputError, match="document 4 "):
            isogloss.fit_classifier(space, {"en": frame.assign(**{column: frame[column].drop(3)})})
    words = pandas.DataFrame({"English": ["dog", "cat"], "id": [1, 2], "de": ["Hund", "Katze"]})
    for given in (words, words[["de", "English"]].set_axis([0, 1], axis=1)):
        assert isogloss.read_dictionary(given, ("de", "en")) == [("Hund", "dog"), ("Katze", "cat")]


def test_a_corpus_is_refused_with_the_network_or_in_another_language(space):
    with pytest.raises(InputError, match="--corpus does not work with"):
        isogloss.fit_classifier(space, TRAIN, corpus={"de": ["de1 de2"]}, plain_mean=True)
    with pytest.raises(InputError, match="none of it can be read as de"):
        isogloss.fit_classifier(space, TRAIN, corpus={"de": ["ሰላም ለዓለም"]})


def articles(code, seed):
    """Each joins seven documents of one topic, which makes 112 words."""
    rows = documents(code, 210, seed)
    return [(rows[first][0], " ".join(text for _, text in rows[first::30])) for first in range(30)]


def test_articles_get_the_network_on_words_unless_the_regression_has_more_to_learn_from(space):
    train, test = {"en": articles("en", 0)}, {"de": articles("de", 1)}
    fitted = isogloss.fit_classifier(space, train, seeds=1)
    network = isogloss.fit_classifier(space, train, seeds=1, hidden=[10])
    np.testing.assert_array_equal(fitted.networks[0].layers[0], network.networks[0].layers[0])
    assert fitted.pooling == "weighted-mean" and accuracy(space, fitted, test["de"]) == 1
    score = isogloss.evaluate_classification(space, train, None, test, seeds=1)
    assert "vectors:weighted-mean|hidden:10" in score.signature

    ngrams = NgramGuess(np.zeros(1, np.uint64), np.zeros((1, 4), "f"), np.zeros(4, "f"))
    sentences = SentenceModel(languages={"de": LanguageFit(ngrams=ngrams)})
    with_parallel = Space(space.languages, models=replace(space.models, sentences=sentences))
    for other in (
        isogloss.fit_classifier(space, TRAIN),
        isogloss.fit_classifier(with_parallel, train),
        isogloss.fit_classifier(space, train, corpus={"de": [text for _, text in TEST["de"]]}),
        isogloss.fit_classifier(space, train | test),
    ):
        assert other.pooling == "encoded"


def vague(code, count, seed, share):
    """This share of the labels is drawn at random."""
    random, rows = np.random.default_rng(seed), documents(code, count, seed)
    return [(random.choice(TOPICS) if random.random() < share else a, b) for a, b in rows]


@pytest.mark.parametrize(("aligned", "share"), [(True, 0), (True, 0.3), (False, 0)])
def test_a_probability_is_the_chance_of_being_right(planted_space, tmp_path, aligned, share):
    space, test = planted_space(listed=60), vague("de", 1500, 2, share)
    if not aligned:
        vectors = np.random.default_rng(0).permutation(space["de"].vectors)
        languages = {"de": replace(space["de"], vectors=vectors), "en": space["en"]}
        space = Space(languages, lexicons=space.lexicons)
    file, texts = tmp_path / "file", {"de": [text for _, text in test]}
    fitted = isogloss.fit_classifier(space, TRAIN, {"en": vague("en", 1500, 1, share)}, out=file)
    found = isogloss.label_documents(space, file, texts)
    chance = np.mean([each.probability for each in found])
    assert chance == pytest.approx(accuracy(space, fitted, test) if aligned else 1 / 3, abs=0.05)
    raw = isogloss.label_documents(space, replace(fitted, sharpness=None), texts)
    assert [each.label for each in found] == [each.label for each in raw]


@pytest.mark.parametrize(
    ("size", "listed", "dev", "known"),
    [(15, 20, None, True), (9, 20, None, False), (60, 5, None, False), (9, 5, TEST, True)],
)
def test_there_is_no_probability_without_evidence(planted_space, size, listed, dev, known):
    space = planted_space(listed=listed)
    fitted = isogloss.fit_classifier(space, {"en": TRAIN["en"][:size]}, dev)
    [found] = isogloss.label_documents(space, fitted, {"de": ["de0 de1 de2"]})
    assert found.label == "farm" and (found.probability is not None) == known


def test_a_document_in_another_language_gets_no_label(space):
    fitted, own = isogloss.fit_classifier(space, TRAIN), [text for _, text in TEST["de"][:9]]
    foreign = f"de0 {TRAIN['en'][1][1]}"
    found = isogloss.label_documents(space, fitted, {"de": [*own, foreign]})
    assert [each.label for each in found] == [*TOPICS * 3, None]


def test_a_small_class_counts_for_more_until_it_has_many_documents():
    def lift(size):
        labels = np.repeat([0, 1], [9 * size, size])
        targets = linear._weighted([Examples(np.zeros((len(labels), 1)), labels)], 2)[1]
        assert targets.sum() == pytest.approx(len(labels), rel=1e-3)
        return targets[-1, 1] / targets[0, 0]

    assert 3 > lift(10) > 2.5 and 1 < lift(5000) < 1.05
