import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from isogloss import InputError, Space, align, export, load
from isogloss.space.language import Language

WORD2VEC = ["word2vec", "word2vec-binary"]


@pytest.mark.parametrize("name", ["de.vec", "de.vec.gz"])
@pytest.mark.parametrize("format", ["word2vec", "word2vec-binary"])
def test_gensim_finds_the_same_neighbours(saved_space, tmp_path, format, name):
    gensim = pytest.importorskip("gensim.models")
    space = load(saved_space)
    export(space, "de", tmp_path / name, format)
    theirs = gensim.KeyedVectors.load_word2vec_format(
        str(tmp_path / name), binary="binary" in format
    )
    assert theirs.index_to_key == space["de"].words
    np.testing.assert_array_equal(theirs.vectors, space["de"].vectors)
    for word in space["de"].words:
        words, cosines = zip(*theirs.most_similar(word), strict=True)
        ours = space.neighbours(word, "de")
        assert tuple(each.word for each in ours) == words
        assert [each.score for each in ours] == pytest.approx(cosines, abs=1e-5)


@pytest.mark.parametrize(("language", "format"), [("fr", "word2vec"), ("de", "pickle")])
def test_a_refused_export_overwrites_nothing(space, tmp_path, language, format):
    (tmp_path / "out").write_text("earlier")
    with pytest.raises(InputError):
        export(space, language, tmp_path / "out", format)
    assert (tmp_path / "out").read_text() == "earlier"


def test_the_projector_gets_every_language_in_step_with_its_labels(cli, saved_space, tmp_path):
    line = "--language de --language en --format projector --max-words 3 --out"
    for _ in range(2):  # An earlier export is replaced.
        cli("export", saved_space, *line.split(), tmp_path / "board", check=True)
    header, *labels = (tmp_path / "board/metadata.tsv").read_text().splitlines()
    assert header == "word\tlanguage\trank" and len(labels) == 6
    space = load(saved_space)
    for label, row in zip(labels, np.loadtxt(tmp_path / "board/vectors.tsv"), strict=True):
        word, code, rank = label.split("\t")
        assert space[code].words[int(rank) - 1] == word
        np.testing.assert_allclose(row, space[code].unit_vectors[int(rank) - 1], atol=1e-6)
    assert "is not an export" in cli("export", saved_space, *line.split(), saved_space).error
    two = ["--language", "de", "--language", "en", "--out", tmp_path / "both.vec"]
    assert "one language" in cli("export", saved_space, *two).error


def test_tensorboard_serves_the_projector_folder(space, tmp_path):
    plugin = pytest.importorskip("tensorboard.plugins.projector.projector_plugin")
    from tensorboard.plugins.base_plugin import TBContext
    from werkzeug.test import Client

    export(space, ["de", "en"], tmp_path, "projector")
    routes = plugin.ProjectorPlugin(TBContext(logdir=str(tmp_path))).get_plugin_apps()
    query = "/?run=.&name=isogloss"
    tensor = np.frombuffer(Client(routes["/tensor"]).get(query).data, np.float32).reshape(120, 16)
    np.testing.assert_allclose(tensor[60:], space["en"].unit_vectors, atol=1e-6)
    assert Client(routes["/metadata"]).get(query).text.splitlines()[61] == "en0\ten\t1"


def test_spacy_makes_a_pipeline_of_the_text_format(space, tmp_path):
    spacy = pytest.importorskip("spacy")
    export(space, "de", tmp_path / "de.vec")
    command = [sys.executable, "-m", "spacy", "init", "vectors", "de", "de.vec", "pipeline"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    [token] = spacy.load(tmp_path / "pipeline")("de7")
    np.testing.assert_array_equal(token.vector, space.vector("de7", "de"))


@pytest.mark.parametrize("format", ["word2vec", "word2vec-binary"])
def test_phrases_load_in_gensim_and_never_repeat_a_word(space, tmp_path, format):
    gensim = pytest.importorskip("gensim.models")
    space["en"].words[:4] = "ice cream", "give up", "ice_cream", "no\u00a0break"
    export(space, "en", tmp_path / "en.vec", format)
    theirs = gensim.KeyedVectors.load_word2vec_format(
        str(tmp_path / "en.vec"), binary="binary" in format
    )
    assert theirs.index_to_key == ["ice__cream", "give_up", *space["en"].words[2:]]
    np.testing.assert_array_equal(theirs.vectors, space["en"].vectors)


def is_kept(space, path, format):
    before = path.read_bytes()
    with pytest.raises(InputError, match=r"exists and is not|is a file"):
        export(space, "de", path, format)
    return path.read_bytes() == before


@pytest.mark.parametrize("format", [*WORD2VEC, "projector"])
def test_a_database_a_corpus_and_the_spaces_own_files_are_kept(space, tmp_path, format):
    with closing(sqlite3.connect(tmp_path / "review.sqlite")) as database:
        database.execute("CREATE TABLE decisions (word)")
    (tmp_path / "de.txt").write_text("12 3\nde0 de1 de2\n")
    space.save(tmp_path / "copy")
    for path in filter(lambda path: path.is_file(), tmp_path.rglob("*")):
        assert is_kept(space, path, format)


@pytest.mark.parametrize("binary", [False, True])
def test_another_tools_vectors_of_the_same_words_are_kept(space, tmp_path, binary):
    gensim = pytest.importorskip("gensim.models")
    theirs = gensim.KeyedVectors(space["de"].dim)
    theirs.add_vectors(space["de"].words, space["de"].vectors)
    theirs.save_word2vec_format(str(tmp_path / "mine"), binary=binary)
    assert is_kept(space, tmp_path / "mine", "word2vec")


@pytest.mark.parametrize("format", WORD2VEC)
def test_an_export_whose_last_row_was_changed_is_kept(space, tmp_path, format):
    export(space, "de", path := tmp_path / "de.vec", format)
    path.write_bytes(path.read_bytes().replace(b"\nde59 ", b"\nmine "))
    assert is_kept(space, path, format)


def test_the_projectors_labels_are_kept_once_edited(space, tmp_path):
    export(space, "de", tmp_path / "board", "projector")
    (tmp_path / "board/metadata.tsv").write_text("word\ttopic\n")
    with pytest.raises(InputError, match=r"metadata\.tsv exists and is not as isogloss wrote"):
        export(space, "de", tmp_path / "board", "projector")


def test_the_original_tools_binary_rows_are_kept(space, tmp_path):
    row = np.ones(2, "<f4").tobytes()
    (tmp_path / "mine").write_bytes(b"2 2\nde1 %s\nde0 %s\n" % (row, row))
    assert is_kept(space, tmp_path / "mine", "word2vec-binary")


@pytest.mark.parametrize("format", WORD2VEC)
def test_what_a_space_was_aligned_from_is_kept_though_it_is_an_export(space, tmp_path, format):
    for code in ("de", "en"):
        export(
            Space({code: Language(space[code].words, space[code].vectors * 3)}),
            code,
            tmp_path / code,
            format,
        )
    pairs = list(zip(space["de"].words, space["en"].words, strict=True))
    aligned = align({code: tmp_path / code for code in ("de", "en")}, {("de", "en"): pairs})
    assert is_kept(aligned, tmp_path / "de", format) and is_kept(aligned, tmp_path / "en", format)
    for code in ("de", "de", "en", "en"):
        export(aligned, code, tmp_path / "out", format)


@pytest.mark.parametrize("name", ["de.vec", "de.vec.gz"])
@pytest.mark.parametrize("format", WORD2VEC)
def test_an_export_is_repeated_after_retraining(space, tmp_path, format, name):
    gensim = pytest.importorskip("gensim.models")
    space["de"].words[0] = "Guten Tag"
    export(space, "de", tmp_path / name, format, max_words=3)
    again = replace(space["de"], words=space["de"].words[::-1], vectors=space["en"].vectors[:, :8])
    export(Space({"de": again}), "de", tmp_path / name)
    theirs = gensim.KeyedVectors.load_word2vec_format(str(tmp_path / name))
    np.testing.assert_array_equal(theirs.vectors, again.vectors)


def test_apply_map_keeps_its_input(cli, space, saved_space, tmp_path):
    export(space, "de", path := tmp_path / "de.vec")
    refusal = cli("apply-map", saved_space, "--vectors", f"de={path}", "--out", path)
    assert "also an input" in refusal.error


STALLED_EXPORT = """
import sys, isogloss
import isogloss.formats.vectors.export
from isogloss.formats.vectors import word2vec

def stall(*arguments):
    print("writing", flush=True)
    sys.stdin.read()

space = isogloss.load(sys.argv[1])
word2vec._as_rows = stall
isogloss.export(space, "en", sys.argv[2])
"""


def test_a_killed_export_leaves_the_earlier_one_and_no_hidden_file(space, saved_space, tmp_path):
    export(space, "de", path := tmp_path / "out" / "de.vec")
    before, pipe = path.read_bytes(), subprocess.PIPE
    command = [sys.executable, "-c", STALLED_EXPORT, saved_space, path]
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as process:
        assert process.stdout.readline() == "writing\n"
        process.kill()
    assert list(path.parent.iterdir()) == [path] and path.read_bytes() == before
