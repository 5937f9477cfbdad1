import pickle

import numpy as np
import pytest

pytest.importorskip("sklearn")

from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from isogloss import InputError
from isogloss.ecosystem.scikit_learn import DocumentVectorizer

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
