from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import f1_score
from topics import documents, write_table

from isogloss import InputError, Space, evaluate_classification
from isogloss.evaluate.classification import macro_f1
from isogloss.tasks.classify.document_vectors import centred

TRAIN, DEV = {"en": documents("en", 60, 0)}, {"en": documents("en", 30, 1)}
TEST = {"de": documents("de", 40, 2)}
QUICK = {"epochs": 80, "seeds": 3}


def test_what_is_learned_in_one_language_holds_in_the_other(space):
    scores = evaluate_classification(space, TRAIN, DEV, TEST, **QUICK).as_dict()
    assert scores["accuracy"] > 90
    assert scores["macro_f1"] > 90
    assert scores["majority"] == 100 * 14 / 40
    assert scores["tests"]["de"]["documents"] == 40


def test_it_does_not_hold_in_a_language_that_is_not_aligned(space):
    moved = replace(space["de"], vectors=np.roll(space["de"].vectors, 5, axis=0))
    apart = Space({"en": space["en"], "de": moved})
    score = evaluate_classification(apart, TRAIN, DEV, TEST, **QUICK)
    assert score.dev_accuracy > 90
    assert score.accuracy < 30


def test_the_mean_and_spread_are_those_of_single_seeds(space):
    def run(**options):
        return evaluate_classification(space, TRAIN, DEV, TEST, epochs=3, **options).as_dict()

    singles, together = [run(seeds=1, seed=seed) for seed in (4, 5, 6)], run(seeds=3, seed=4)
    accuracies = [each["accuracy"] for each in singles]
    assert together["accuracies"] == accuracies
    assert together["accuracy"] == pytest.approx(np.mean(accuracies))
    assert together["accuracy_sd"] == pytest.approx(np.std(accuracies, ddof=1))
    assert together["accuracy_sd"] > 0
    assert singles[0]["accuracy_sd"] is None


def test_test_languages_weigh_the_same(space):
    wrong = [("farm", text) for label, text in documents("en", 15, 3) if label != "farm"]
    scores = evaluate_classification(space, TRAIN, DEV, TEST | {"en": wrong}, **QUICK).as_dict()
    each = [scores["tests"][code]["accuracy"] for code in ("de", "en")]
    assert each[1] < 10
    assert scores["accuracy"] == pytest.approx(np.mean(each))


@settings(max_examples=40)
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 5)), min_size=1, max_size=20))
def test_macro_f1_agrees_with_scikit_learn(answers):
    gold, predicted = np.array(answers).T
    expected = 100 * f1_score(gold, predicted, average="macro", zero_division=0)
    assert macro_f1(gold, predicted) == pytest.approx(expected)


@pytest.mark.parametrize("weights", ["plain", "by counts", "by Zipf"])
def test_a_document_is_the_mean_of_its_unit_word_vectors(space, tmp_path, weights):
    shares = space["de"].counts / space["de"].counts.sum()
    if weights == "by Zipf":
        space = Space(space.languages | {"de": replace(space["de"], counts=None)})
        shares = 1 / np.arange(1, 61) / sum(1 / rank for rank in range(1, 61))
    options = {"epochs": 1, "save_features": tmp_path, "plain_mean": weights == "plain"}
    evaluate_classification(space, TRAIN, DEV, {"de": [("sea", "De0 de9, de9 other")]}, **options)
    vectors = [space.embed(word, "de")[0] for word in ("de0", "de9", "de9", "other")]
    expected = 0.003 / (0.003 + np.array([*shares[[0, 9, 9]], 0]))
    expected = np.average(vectors, axis=0, weights=None if weights == "plain" else expected)
    np.testing.assert_allclose(np.load(tmp_path / "de.npy")[0], expected, atol=1e-6)


def test_a_frequent_word_of_one_language_spoils_only_the_plain_mean(space):
    counts = np.r_[np.ones(59, int), 10_000]
    vectors = np.vstack([space["de"].vectors[:59], space["de"].vectors[:5].sum(axis=0)])
    space = Space(space.languages | {"de": replace(space["de"], counts=counts, vectors=vectors)})
    test = {"de": [(label, text + " de59" * 30) for label, text in TEST["de"]]}
    assert evaluate_classification(space, TRAIN, DEV, test, **QUICK).accuracy > 90
    assert evaluate_classification(space, TRAIN, DEV, test, plain_mean=True, **QUICK).accuracy < 50


def test_saved_features_give_the_same_score(space, tmp_path):
    first = evaluate_classification(space, TRAIN, DEV, TEST, epochs=3, save_features=tmp_path)
    files = {role: tmp_path / f"{role}.npy" for role in ("train", "dev", "de")}
    second = evaluate_classification(None, TRAIN, DEV, TEST, epochs=3, features=files)
    assert second.as_dict()["accuracies"] == first.as_dict()["accuracies"]


def test_centring_undoes_a_shift_between_the_languages(space):
    parts = {"train": ("en", TRAIN), "dev": ("en", DEV), "de": ("de", TEST)}
    features = {
        role: space.embed([text for _, text in rows[code]], code)
        for role, (code, rows) in parts.items()
    }
    features["de"] += 5 * features["train"][0]
    plain, shifted_back = (
        evaluate_classification(None, TRAIN, DEV, TEST, features=features, centre=centre, **QUICK)
        for centre in (False, True)
    )
    assert plain.accuracy < 50
    assert shifted_back.accuracy > 90


def test_documents_without_a_vector_do_not_move_the_centre():
    vectors = np.concatenate([np.full((10, 2), 3.0), np.zeros((5, 2))])
    assert not centred(vectors, "name")[:10].any()
    with pytest.raises(InputError, match=r"at least 10 documents .* not 9"):
        centred(vectors[1:], "name")


def test_an_unknown_label_is_refused_with_its_line(space, tmp_path):
    path = write_table(tmp_path / "test.tsv", [("label", "text"), *TEST["de"], ("air", "de1")])
    with pytest.raises(InputError, match=r"test.tsv, line 42: the label 'air' .* farm, sea, town"):
        evaluate_classification(space, TRAIN, DEV, {"de": path})


@pytest.mark.parametrize(
    ("extra", "dev", "warning"),
    [
        ([("frm", "en1")], DEV, "document 61: the label 'frm' occurs once"),
        ([("Sea", "en1"), ("Sea", "en2")], DEV, "61: 'Sea' counts as another label than 'sea'"),
        (DEV["en"][:2], DEV, "2 of the 30 documents were trained on"),
        ([], TEST, "not zero-shot"),
        ([("sea", "?!")], DEV, "1 documents cannot be read as en"),
    ],
)
def test_warnings(space, caplog, extra, dev, warning):
    evaluate_classification(space, {"en": TRAIN["en"] + extra}, dev, TEST, epochs=1)
    [message] = caplog.messages
    assert warning in message


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"space": None}, "exactly one of"),
        ({"encoder": "name"}, "exactly one of"),
        ({"max_tokens": 64}, "options of --encoder"),
        ({"test": {}}, "at least one test set"),
        ({"test": {"fr": TEST["de"]}}, "no language 'fr'"),
        ({"train": TRAIN["en"]}, "say which language has the documents"),
        ({"train": {"en": [("sea", "en1"), ("sea", "en2")]}}, "1 different labels"),
        ({"epochs": 0}, "--epochs must be"),
        ({"hidden": 10}, "--hidden must list"),
        ({"space": None, "features": {"train": np.ones((60, 2))}}, "--features de=PATH"),
    ],
)
def test_refusals(space, changes, message):
    with pytest.raises(InputError, match=message):
        evaluate_classification(
            **{"space": space, "train": TRAIN, "dev": DEV, "test": TEST} | changes
        )
