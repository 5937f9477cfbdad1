import random
import string
import tracemalloc
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from isogloss import InputError, Space
from isogloss.space.probe import Probe
from isogloss.text import bags
from isogloss.text.letters import Letters
from isogloss.text.tokenizer import Tokenizer


@settings(max_examples=60)
@given(st.lists(st.lists(st.sampled_from(["a", "Bb", "ccc,", "?", "\n"]), max_size=30), max_size=6))
def test_bags_count_each_word_however_the_texts_are_cut(words):
    texts, found = [" ".join(each) for each in words], [Counter() for _ in words]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bags, "_PIECE", 12)
        patch.setattr(bags, "_CHARACTERS_PER_BAG", 30)
        for bag in bags.bags(texts, Tokenizer()):
            for counter, row in zip(found[bag.rows], bag.counts.toarray(), strict=True):
                counter += dict(zip(bag.words, row, strict=True))
    assert found == [Counter(Tokenizer()(text)) for text in texts]


def test_a_text_has_one_unit_vector_whatever_stands_beside_it(space):
    texts = ["de1 de2, de3", "De40 de41 de41 de599", "", "?!"]
    vectors = space.encode(texts, "de")
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), [1, 1, 0, 0], atol=1e-6)
    np.testing.assert_allclose([space.encode(text, "de")[0] for text in texts], vectors, atol=1e-5)
    assert space.encode([], "de").shape == (0, vectors.shape[1])


def test_a_shift_of_one_language_does_not_part_the_translations(space):
    shifted = Space(space.languages | {"de": replace(space["de"], vectors=space["de"].vectors + 1)})
    numbers = np.random.default_rng(0).integers(60, size=(50, 8))
    texts = {
        code: [" ".join(f"{code}{n}" for n in row) for row in numbers] for code in ("de", "en")
    }

    def found(vectors_of):
        cosines = vectors_of(texts["de"], "de") @ vectors_of(texts["en"], "en").T
        return np.mean(cosines.argmax(axis=1) == np.arange(50))

    assert found(shifted.embed) < 0.5 and found(shifted.encode) > 0.9


def test_random_letters_and_other_scripts_cannot_be_read(space):
    draw = random.Random(0)
    noise = [
        " ".join("".join(draw.choices(string.ascii_lowercase, k=6)) for _ in range(8))
        for _ in range(20)
    ]
    assert space.embed(noise, "de").any(axis=1).all()
    assert not space.encode([*noise, "ሰላም ለዓለም", "d" * 300], "de").any()
    assert space.encode("de1 de2 de33 xqzv", "de").any()


def test_unseen_words_are_plausible_if_spelled_like_the_vocabulary():
    syllables = [c + v for c in "bkmnst" for v in "aiu"]
    draw = random.Random(0)
    words = ["".join(draw.choices(syllables, k=4)) for _ in range(600)]
    letters = Letters(words[:500])
    assert letters.plausible(words[500:]).all()
    assert not letters.plausible(["".join(sorted(word)) for word in words[500:]]).any()


@pytest.mark.parametrize("verb", ["embed", "encode"])
def test_a_table_of_one_column_gives_a_row_for_each_text(space, verb):
    pandas, vectors_of = pytest.importorskip("pandas"), getattr(space, verb)
    frame = pandas.DataFrame({"text": ["de1", "de2 de3", "de4"], "label": list("abc")}, [7, 8, 9])
    for table in (frame[["text"]], frame["text"], frame[["text"]].to_numpy()):
        np.testing.assert_array_equal(
            vectors_of(table, "de"), vectors_of(list(frame["text"]), "de")
        )
    with pytest.raises(InputError, match="has 2 columns"):
        vectors_of(frame, "de")
    with pytest.raises(InputError, match=r"text 2 .* not a string"):
        vectors_of(pandas.Series(["de1", None]), "de")


@pytest.mark.parametrize("verb", ["embed", "encode"])
def test_memory_does_not_follow_the_length_of_a_document(space, verb, monkeypatch):
    monkeypatch.setattr(bags, "_PIECE", 5000)
    monkeypatch.setattr(bags, "_CHARACTERS_PER_BAG", 10_000)
    peaks = []
    for text in ("de1", "de1 de22 " * 2000, "de1 de22 " * 20_000):
        tracemalloc.start()
        getattr(space, verb)(text, "de")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.5 * peaks[1]


@pytest.mark.parametrize("encoded", [True, False])
def test_a_probe_knows_its_space_after_a_small_change_and_no_other(space, planted_space, encoded):
    probe = Probe.of(space, "de", encoded)
    nudged = planted_space(noise=0.15)
    assert probe.fits(space, exactly=True) and probe.fits(nudged)
    assert not probe.fits(nudged, exactly=True)
    others = planted_space(seed=1), planted_space(dim=8), planted_space(codes=("fr", "en"))
    assert not any(map(probe.fits, others))
