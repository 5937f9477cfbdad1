"""A classifier reads the translations of a doubtful document's words."""

from dataclasses import replace

import numpy as np
import pytest
from topics import documents

import isogloss
from isogloss import Space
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
    before = right(ranked, file, translate=False)
    assert not ranked.asked
    after = right(ranked, file)
    leads = lead(isogloss.load_classifier(file).probabilities(ranked, "de", READ, translate=False))
    assert before[leads < 2].mean() < 0.5 and after[leads < 2].mean() > 0.95
    assert (before == after)[leads > 2].all()
    for translate, hits in ((False, before), (True, after)):
        score = isogloss.evaluate_classification(
            ranked, TRAIN, None, {"de": TEST}, centre=centre, translate=translate
        )
        assert score.accuracy == pytest.approx(100 * hits.mean())
        assert ("+translated" in score.signature) == translate


def test_a_label_does_not_depend_on_the_other_documents(ranked):
    classifier = isogloss.fit_classifier(ranked, TRAIN)
    together = isogloss.label_documents(ranked, classifier, {"de": TEXTS})
    apart = isogloss.label_documents(ranked, classifier, {"de": TEXTS[::7]})
    assert [each.label for each in apart] == [each.label for each in together[::7]]


def test_what_has_no_translation_keeps_its_answer(ranked):
    classifier, texts = isogloss.fit_classifier(ranked, TRAIN), {"de": ["de777 de888", "", "?"]}
    found = isogloss.label_documents(ranked, classifier, texts)
    assert found == isogloss.label_documents(ranked, classifier, texts, translate=False)


def test_scikit_learn_has_the_same_answers(ranked):
    labels, texts = zip(*TRAIN["en"], strict=True)
    model = DocumentClassifier(ranked, "en").fit(texts, labels)
    for translate in (False, True):
        found = model.set_params(language="de", translate=translate).predict(TEXTS)
        assert ((found == GOLD) == right(ranked, model.classifier_, translate=translate)).all()


def test_the_network_translates_nothing(ranked):
    right(ranked, isogloss.fit_classifier(ranked, TRAIN, epochs=2, seeds=1))
    assert not ranked.asked
