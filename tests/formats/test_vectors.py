import pickle
import tracemalloc
import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from isogloss.core.errors import InputError
from isogloss.formats.sources import Source
from isogloss.formats.vectors.read import read_vectors
from isogloss.formats.vectors.word2vec import write_word2vec

WORDS = ["Häuser", "the", "日本"]
VECTORS = np.array([[0.5, -1], [1e-5, 2], [3, 0]], np.float32)
ROWS = "Häuser 0.5 -1\nthe 1e-05 2.0\n日本 3 0\n"
TEXT = "3 2\n" + ROWS


def binary(words, vectors=VECTORS, end=b"\n"):
    rows = (word + b" " + row.tobytes() + end for word, row in zip(words, vectors, strict=True))
    return b"%d %d\n" % vectors.shape + b"".join(rows)


BINARY = binary([word.encode() for word in WORDS])


@pytest.fixture
def read(tmp_path):
    def read(data, encoding="utf-8", **options):
        (tmp_path / "v").write_bytes(data.encode() if isinstance(data, str) else data)
        return read_vectors(Source.of(tmp_path / "v", encoding), **options)

    return read


@pytest.mark.parametrize(
    "data",
    [
        *(TEXT, ROWS, TEXT.strip(), "\ufeff" + TEXT, unicodedata.normalize("NFD", TEXT)),
        *(TEXT.replace("\n", end) for end in (" \n", "\r\n", "\n\n", "\n ")),
        *(TEXT.replace(" ", gap) for gap in ("\t", "  ")),
        *(BINARY, binary([word.encode() for word in WORDS], end=b"")),
    ],
)
def test_every_layout_gives_the_same_vectors(read, data):
    language = read(data)
    assert language.words == WORDS
    assert language.tokenizer.keep_case
    np.testing.assert_array_equal(language.vectors, VECTORS, strict=True)
    assert read(data, max_words=2).words == WORDS[:2]


@pytest.mark.parametrize("header", ["", "3 2\n"])
@pytest.mark.parametrize(
    "word", ["New York", ". . .", "a\xa0b", "\xa0", "\x85", "route 66", "7", "#"]
)
def test_odd_words(read, header, word):
    language = read(f"{header}{word} 0.5 -1.0\nb 1e-5 2\nc 3 0")
    assert language.words == [word, "b", "c"]
    np.testing.assert_array_equal(language.vectors, VECTORS)


def test_repeated_and_cut_words_are_skipped_and_counted(read, caplog):
    for data in (b"a 0.5 -1\nb\xc3 1 2\na 3 0\n", binary([b"a", b"b\xe6\x97", b"a"])):
        caplog.clear()
        language = read(data)
        assert (language.words, language.vectors.tolist()) == (["a"], [[0.5, -1]])
        (record,) = caplog.records
        assert "1 repeated" in record.message
        assert "1 words cut" in record.message


@pytest.mark.parametrize("word", ["Häuser", "café"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_must_be_named(read, word, encoding):
    data = f"2 1\na 1\n{word} 2\n".encode(encoding)
    with pytest.raises(InputError, match="--encoding"):
        read(data)
    assert read(data, encoding=encoding).words == ["a", word]


def test_rows_beyond_the_header_are_reported(read, caplog):
    for data in (TEXT.encode(), BINARY):
        caplog.clear()
        assert read(b"2" + data[1:]).words == WORDS[:2]
        assert "after the 2 rows" in caplog.text


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("2 2\na 1\nb 1 2\n", "line 2: the row has 1 values where 2"),
        ("2 2\na 1 2\nb\n", "line 3: the row has 0 values"),
        ("2 2\na 1 2\nb 0.1 0.2 0.3\n", "line 3: the row has 3 values"),
        ("a 1 2\nb 1 2\nc 1\n", "line 3: the row has 1 values"),
        ("1 2\na 0,5 0,25\n", "line 2: '0,25' is not a number"),
        ("2 2\na 1 2\nb nan 2\n", "line 3.*nan"),
        ("1 2\na 1e99 2\n", "line 2.*infinity"),
        ("4 2\n" + ROWS, "line 4: the file ends after 3 rows"),
        ("40000000 300\n", "ends after 0 rows"),
        ("1000000000 2\n" + ROWS, "line 1: the file claims 1,000,000,000 rows"),
        (b"1000000000" + BINARY[1:], "line 1: the file claims"),
        (BINARY[:-3], "row 3: the file ends here"),
        (binary([b"a"], np.full((1, 2), np.nan, np.float32)), "row 1.*nan"),
        ("Haus house\n", "line 1: expected a word and then numbers"),
        (pickle.dumps({"a": 1}), "pickle"),
        ("<html>404</html>", "HTML"),
    ],
)
def test_faults_are_refused_with_their_place(read, data, message):
    with pytest.raises(InputError, match=message):
        read(data)


@pytest.mark.parametrize("is_binary", [False, True])
@pytest.mark.parametrize("name", ["v.vec", "v.gz"])
def test_gensim_reads_what_is_written(tmp_path, name, is_binary):
    gensim = pytest.importorskip("gensim.models")
    vectors = np.random.default_rng(0).normal(size=(3, 50)).astype(np.float32)
    write_word2vec(tmp_path / name, ["Häuser", "ice cream", "日本"], vectors, binary=is_binary)
    loaded = gensim.KeyedVectors.load_word2vec_format(str(tmp_path / name), binary=is_binary)
    assert loaded.index_to_key == ["Häuser", "ice_cream", "日本"]
    np.testing.assert_array_equal(loaded.vectors, vectors)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.text("aÉ日1.#\xa0", min_size=1), min_size=3, max_size=3, unique=True),
    arrays(np.float32, (3, 4), elements=st.floats(width=32, allow_nan=False, allow_infinity=False)),
    st.booleans(),
)
def test_round_trip(tmp_path_factory, words, vectors, is_binary):
    path = tmp_path_factory.getbasetemp() / "round-trip"
    write_word2vec(path, words, vectors, binary=is_binary)
    language = read_vectors(Source.of(path))
    assert language.words == words
    np.testing.assert_array_equal(language.vectors, vectors)


def test_a_large_file_loads_in_about_its_own_size(tmp_path):
    vectors = np.random.default_rng(0).random((20_000, 400), np.float32)
    write_word2vec(tmp_path / "v", [f"w{i}" for i in range(len(vectors))], vectors, binary=True)
    tracemalloc.start()
    language = read_vectors(Source.of(tmp_path / "v"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    np.testing.assert_array_equal(language.vectors, vectors)
    assert peak < 1.6 * vectors.nbytes


@pytest.mark.parametrize("form", ["/c/{}/{}", "{}:{}", "{}_{}"])
@pytest.mark.parametrize("is_binary", [False, True])
def test_each_language_of_one_file_gets_its_own_rows(tmp_path, form, is_binary):
    words = [form.format(*each) for each in (("de", "eis"), ("en", "ice_cream"), ("en", "eis"))]
    write_word2vec(tmp_path / "all", words, VECTORS, binary=is_binary)
    german, english = (
        read_vectors(Source.of(tmp_path / "all"), code=code) for code in ("deu", "en")
    )
    assert (german.words, english.words) == (["eis"], ["ice_cream", "eis"])
    np.testing.assert_array_equal(english.vectors, VECTORS[1:])
    assert read_vectors(Source.of(tmp_path / "all"), code="en", max_words=1).words == ["ice_cream"]
    with pytest.raises(InputError, match=r"prefix of fr\. Its languages include de, en"):
        read_vectors(Source.of(tmp_path / "all"), code="fr")


def test_words_that_merely_look_prefixed_are_kept(tmp_path):
    for words in (["tag_1", "tag_2", "tag_3"], ["de_facto", "the", "of"]):
        write_word2vec(tmp_path / "v", words, VECTORS)
        assert read_vectors(Source.of(tmp_path / "v"), code="de").words == words
