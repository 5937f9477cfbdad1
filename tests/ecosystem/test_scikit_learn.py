import pickle

import numpy as np
import pytest

pytest.importorskip("sklearn")

from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from isogloss import InputError, fit_classifier, label_documents, load
from isogloss.ecosystem.scikit_learn import DocumentClassifier, DocumentVectorizer

LABELS = np.arange(40) % 2


def documents(code, seed):
    """Class 0 uses the first ten words of a language, and class 1 the next ten."""
    numbers = np.random.default_rng(seed).integers(10, size=(40, 12)) + 10 * LABELS[:, None]
    return [" ".join(f"{code}{number}" for number in row) for row in numbers]


def test_a_pipeline_fitted_on_one_language_classifies_another(saved_space):
    pipeline = make_pipeline(DocumentVectorizer(saved_space, "en"), LogisticRegression())
    assert cross_val_score(pipeline, documents("en", 0), LABELS, cv=2).min() > 0.9
    stored = pickle.dumps(pipeline.fit(documents("en", 0), LABELS))
    assert b"en59" not in stored  # The folder's name is kept, and not the space.
    pipeline = pickle.loads(stored).set_params(documentvectorizer__language="de")
    assert pipeline.score(documents("de", 1), LABELS) > 0.9
    assert len(pipeline[:-1].get_feature_names_out()) == 16


@pytest.mark.parametrize("container", [list, np.array])
def test_pairs_mix_languages(space, container):
    pairs = container([("de", "de1 de2"), ("en", "en3"), ("de", "")])
    vectors = make_pipeline(DocumentVectorizer(space)).fit(pairs).transform(pairs)
    np.testing.assert_array_equal(vectors, [space.embed(text, code)[0] for code, text in pairs])


def test_a_clone_keeps_its_kind_of_output(space):
    pytest.importorskip("pandas")
    copy = clone(DocumentVectorizer(space, "de").set_output(transform="pandas"))
    assert list(copy.transform(["de1"]).columns[:2]) == ["isogloss0", "isogloss1"]


def test_a_clone_shares_the_space(space):
    assert clone(DocumentVectorizer(space, "de")).space is space


@pytest.mark.parametrize(
    ("language", "given"), [(None, ["de1"]), ("de", "de1"), ("de", [np.nan]), ("fr", ["de1"])]
)
def test_unusable_documents_are_refused(space, language, given):
    with pytest.raises(InputError):
        DocumentVectorizer(space, language).transform(given)


def test_the_classifier_is_the_commands_and_survives_a_pickle_and_a_move(saved_space, monkeypatch):
    monkeypatch.chdir(saved_space.parent)
    corpus, labels = {"de": documents("de", 2)}, np.array([10, 9])[LABELS]
    model = DocumentClassifier("space", "en", corpus).fit(documents("en", 0), labels)
    stored = pickle.dumps(clone(model).fit(documents("en", 0), labels))
    space, train = load("space"), {"en": list(zip(labels, documents("en", 0), strict=True))}
    expected = label_documents(
        space, fit_classifier(space, train, corpus=corpus), {"de": documents("de", 1)}
    )
    monkeypatch.chdir(saved_space)
    model = pickle.loads(stored).set_params(language="de")
    assert (
        list(model.predict(documents("de", 1)))
        == [int(each.label) for each in expected]
        == list(labels)
    )
    chances = model.predict_proba([*documents("de", 1), "?!"])
    np.testing.assert_allclose(
        chances.max(axis=1), [*(each.probability for each in expected), 0.5], atol=1e-5
    )


def test_a_pickle_finds_a_space_that_was_moved_with_it(saved_space, monkeypatch):
    monkeypatch.chdir(saved_space.parent)
    stored = pickle.dumps(DocumentVectorizer("space", "de", encode=True))
    (saved_space.parent / "elsewhere").mkdir()
    monkeypatch.chdir(saved_space.rename("elsewhere/space").parent)
    np.testing.assert_array_equal(
        pickle.loads(stored).transform(["de1"]), load("space").encode("de1", "de")
    )


def test_the_classifier_takes_pandas_columns(space):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"text": documents("en", 0), "label": LABELS}, np.arange(40)[::-1])
    frame["language"] = "en"
    for given in (frame["text"], frame[["text"]], frame[["text", "language"]]):
        assert (
            cross_val_score(DocumentClassifier(space, "en"), given, frame["label"], cv=2).min()
            > 0.9
        )
    with pytest.raises(InputError, match="document 40 has no label"):
        DocumentClassifier(space, "en").fit(frame["text"], frame["label"].mask(frame.index == 0))


def test_another_language_is_refused_and_a_foreign_document_gets_no_answer(space):
    own = documents("de", 0)
    foreign = [f"de0 {text}" for text in documents("en", 0)]
    model, vectorizer = (
        DocumentClassifier(space, "de").fit(own, LABELS),
        DocumentVectorizer(space, "de"),
    )
    for answer in (model.predict_proba, vectorizer.transform):
        with pytest.raises(InputError, match="does not seem to be in de"):
            answer(foreign)
    assert model.predict_proba([*own, foreign[0]])[-1].tolist() == [0.5, 0.5]
    assert vectorizer.transform([*own, foreign[0]]).any(axis=1).tolist() == [True] * 40 + [False]
