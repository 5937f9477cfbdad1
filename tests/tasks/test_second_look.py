"""A classifier reads the translations of a doubtful document's words."""

import logging
from dataclasses import replace

import numpy as np
import pytest
from topics import documents, write_table

import isogloss
from isogloss import InputError, Space
from isogloss.ecosystem.scikit_learn import DocumentClassifier
from isogloss.formats.labelled.documents import Documents
from isogloss.words.suggestions import Suggestion

TRAIN, TEST = {"en": documents("en", 60, 0)}, documents("de", 60, 2)
GOLD, TEXTS = map(list, zip(*TEST, strict=True))
READ = Documents("de", TEXTS, TEXTS, [])


class Ranked(Space):
    """Its ranking is always right, and it notes what it is ``asked``."""

    asked: list[str]

    def is_ranked(self, source, target):
        return (source, target) == ("de", "en")

    def translate_all(self, words, source, target, k=5):
        self.asked += words
        return [[Suggestion(f"en{w[2:]}", 0.5)] if w in self["de"].index else [] for w in words]


@pytest.fixture
def ranked(space):
    """In de, the three topics' words all have the same vectors."""
    vectors = space["de"].vectors.copy()
    vectors[:15] = vectors[:15].mean(axis=0)
    counts = np.full(60, 5)  # Or the topics' words, as the commonest, would pass for grammar.
    en, de = (replace(space[code], counts=counts) for code in ("en", "de"))
    found = Ranked({"de": replace(de, vectors=vectors), "en": en})
    found.asked = []
    return found


def lead(shares):
    second, first = np.sort(shares, axis=1)[:, -2:].T
    return first / second


def right(space, classifier, **options):
    found = isogloss.label_documents(space, classifier, {"de": TEXTS}, **options)
    return np.array([each.label for each in found]) == GOLD


@pytest.mark.parametrize("centre", [False, True])
def test_translations_mend_what_the_vectors_blur(ranked, tmp_path, centre):
    isogloss.fit_classifier(ranked, TRAIN, centre=centre, out=(file := tmp_path / "topics.json"))
    before = right(ranked, file, translate=0)
    assert not ranked.asked
    after = right(ranked, file)
    leads = lead(isogloss.load_classifier(file).probabilities(ranked, "de", READ, translate=0))
    assert before[leads < 2].mean() < 0.5 and after[leads < 2].mean() > 0.95
    assert (before == after)[leads > 2].all()
    for most, hits in ((0, before), (2000, after)):
        score = isogloss.evaluate_classification(
            ranked, TRAIN, None, {"de": TEST}, centre=centre, translate=most
        )
        assert score.accuracy == pytest.approx(100 * hits.mean())
        assert ("+translated" in score.signature) == bool(most)


def test_the_most_doubtful_are_translated_as_far_as_the_words_reach(ranked, caplog):
    classifier = isogloss.fit_classifier(ranked, TRAIN)
    before = classifier.probabilities(ranked, "de", READ, translate=0)
    with caplog.at_level(logging.INFO, "isogloss"):
        after = classifier.probabilities(ranked, "de", READ, translate=25)
    assert 0 < len(ranked.asked) <= 25 and "higher --translate" in caplog.text
    changed, leads = (before != after).any(axis=1), lead(before)
    assert leads[changed].max() <= leads[~changed].min()


def test_what_has_no_translation_keeps_its_answer(ranked):
    classifier, texts = isogloss.fit_classifier(ranked, TRAIN), {"de": ["de777 de888", "", "?"]}
    found = isogloss.label_documents(ranked, classifier, texts)
    assert found == isogloss.label_documents(ranked, classifier, texts, translate=0)


def test_scikit_learn_has_the_same_answers(ranked):
    labels, texts = zip(*TRAIN["en"], strict=True)
    model = DocumentClassifier(ranked, "en").fit(texts, labels)
    for most in (0, 2000):
        found = model.set_params(language="de", translate=most).predict(TEXTS)
        assert ((found == GOLD) == right(ranked, model.classifier_, translate=most)).all()


def test_the_network_translates_nothing(ranked):
    right(ranked, isogloss.fit_classifier(ranked, TRAIN, epochs=2, seeds=1))
    assert not ranked.asked


def test_a_negative_number_of_words_is_refused(ranked, saved_space, cli, tmp_path):
    with pytest.raises(InputError, match="0 or more"):
        right(ranked, isogloss.fit_classifier(ranked, TRAIN), translate=-1)
    file = write_table(tmp_path / "en.tsv", TRAIN["en"])
    given = f"--train=en={file}", f"--test=de={write_table(tmp_path / 'de.tsv', TEST)}"
    refusal = cli("evaluate", "classification", saved_space, *given, "--translate=-1")
    assert "0 or more" in refusal.error
