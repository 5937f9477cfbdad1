"""A space and a tagger in a spaCy pipeline."""

import numpy as np
import pytest

import isogloss
from isogloss.formats.tagged.schemes import spans_of

spacy = pytest.importorskip("spacy")
pytest.importorskip("isogloss.ecosystem.spacy_component")


def saved_pipeline(folder, space, language, tagger=None):
    space.save(folder / "space")
    config = {"space": str(folder / "space"), "language": language}
    if tagger:
        tagger.save(folder / "tagger")
        config["tagger"] = str(folder / "tagger")
    nlp = spacy.blank("xx")
    nlp.add_pipe("isogloss", config=config)
    nlp.to_disk(folder / "pipeline")
    return spacy.load(folder / "pipeline")


def test_unseen_and_capitalised_words_have_vectors(space, tmp_path):
    nlp = saved_pipeline(tmp_path, space, "de")
    doc = spacy.tokens.Doc(nlp.vocab).from_bytes(nlp(f"De3 de3xy, {'a' * 300}").to_bytes())
    for token, word in zip(doc, ["de3", "de3xy"], strict=False):
        assert token.has_vector and token.vector.any()
        np.testing.assert_array_equal(token.vector, space.vector(word, "de"))
    assert [token.lemma_ for token in doc[2:]] == [",", "a" * 300]
    assert len(nlp("")) == 0


def test_lemmas_and_parts_of_speech_are_the_librarys(noise_space, taggers, lines, tmp_path):
    nlp = saved_pipeline(tmp_path, noise_space, "toy", taggers["pos"])
    doc = nlp("  ".join(lines("pos", "toy", 800, 805)))
    tokens = [token for token in doc if not token.is_space]
    words = [token.text for token in tokens]
    lemmas = [each.lemma for each in isogloss.analyse(words, "toy", space=noise_space)]
    assert [token.lemma_ for token in tokens] == lemmas != words
    assert [[token.pos_ for token in tokens]] == taggers["pos"].tag(noise_space, [words], "toy")
    assert len(nlp(" ")) == 1


def test_spans_become_entities(noise_space, taggers, annotated, lines, tmp_path):
    nlp = saved_pipeline(tmp_path, noise_space, "toy", taggers["names"])
    doc = nlp(*lines("names", "toy", 800, 801))
    expected = spans_of([tag for _, tag in annotated["names"]["toy"][800]])
    assert [(each.label_, each.start, each.end) for each in doc.ents] == expected
