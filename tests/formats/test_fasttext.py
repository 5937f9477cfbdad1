import gzip
import struct
import tracemalloc

import numpy as np
import pytest

from isogloss.core.errors import InputError
from isogloss.formats.sources import Source
from isogloss.formats.vectors.read import read_vectors

gensim = pytest.importorskip("gensim.models.fasttext")
KNOWN = ["a", "häuser", "日本語", "</s>", "banana"]
UNSEEN = ["haus", "日本", "é", "𝄞clef"]


def saved_model(path, min_n=3, max_n=6):
    model = gensim.FastText(vector_size=4, min_count=1, bucket=50, min_n=min_n, max_n=max_n, seed=1)
    model.build_vocab([KNOWN])
    gensim.save_facebook_model(model, str(path))
    return gensim.load_facebook_vectors(str(path))


def quantised_flag():
    """The offset of the byte that follows the word list."""
    return 92 + sum(len(word.encode()) + 10 for word in KNOWN)


def without_magic(data):
    first = quantised_flag()
    second = first + 17 + (len(KNOWN) + 50) * 4 * 4
    return data[8:84] + data[92:first] + data[first + 1 : second] + data[second + 1 :]


@pytest.mark.parametrize("old", [False, True])
@pytest.mark.parametrize("lengths", [(3, 6), (1, 2), (5, 5)])
def test_known_and_unseen_words_equal_gensims(tmp_path, old, lengths):
    path = tmp_path / "m.bin"
    peer = saved_model(path, *lengths)
    if old:
        path.write_bytes(without_magic(path.read_bytes()))
    language = read_vectors(Source.of(path))
    assert language.words == peer.index_to_key
    words = [word for word in KNOWN + UNSEEN if word != "</s>"]
    np.testing.assert_allclose(language.lookup(words), peer[words], atol=1e-6)
    # Newer versions of fastText give this token no n-grams, although gensim does.
    own_row = peer.vectors_vocab[peer.key_to_index["</s>"]]
    expected = peer["</s>"] if old else own_row
    np.testing.assert_allclose(language.lookup(["</s>"])[0], expected, atol=1e-6)
    assert read_vectors(Source.of(path), max_words=2).words == peer.index_to_key[:2]


def test_a_model_without_ngrams_has_no_table(tmp_path):
    peer = saved_model(tmp_path / "m.bin", 0, 0)
    language = read_vectors(Source.of(tmp_path / "m.bin"))
    assert language.subwords == ()
    np.testing.assert_array_equal(language.vectors, peer.vectors)


@pytest.mark.parametrize("name", ["m.bin", "m.bin.gz"])
def test_the_ngram_rows_are_mapped_and_not_held(tmp_path, name):
    model = gensim.FastText(vector_size=50, min_count=1, bucket=100_000, seed=1)
    model.build_vocab([KNOWN])
    gensim.save_facebook_model(model, str(tmp_path / "m.bin"))
    (tmp_path / "m.bin.gz").write_bytes(gzip.compress((tmp_path / "m.bin").read_bytes(), 0))
    read_vectors(Source.of(tmp_path / name))  # So that imports are not counted.
    tracemalloc.start()
    language = read_vectors(Source.of(tmp_path / name))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    np.testing.assert_array_equal(language.subwords[0].rows, model.wv.vectors_ngrams)
    assert peak < model.wv.vectors_ngrams.nbytes / 2


def test_faulty_models_are_refused(tmp_path):
    path = tmp_path / "m.bin"
    saved_model(path)
    data = path.read_bytes()
    flag = quantised_flag()

    def patched(offset, patch):
        return data[:offset] + patch + data[offset + len(patch) :]

    for damaged, message in [
        (data[:100], "cut short"),
        (data[:-1], "cut short"),
        (patched(4, b"\x0d"), "version 13"),
        (patched(68, struct.pack("<i", 10**9)), "claims 1,000,000,000 rows"),
        (patched(flag, b"\x01"), "quantised"),
        (patched(flag + 1, b"\x01"), "contradict"),
        (patched(flag + 17, struct.pack("<f", np.nan)), "word 1.*nan"),
        (patched(flag + 17 + 16 * 20, struct.pack("<f", np.inf)), "n-gram rows hold nan"),
    ]:
        path.write_bytes(damaged)
        with pytest.raises(InputError, match=message):
            read_vectors(Source.of(path))
