import subprocess
import sys

import numpy as np
import pytest
from gensim.models import KeyedVectors

from isogloss import InputError, export, load


@pytest.mark.parametrize("name", ["de.vec", "de.vec.gz"])
@pytest.mark.parametrize("format", ["word2vec", "word2vec-binary"])
def test_gensim_finds_the_same_neighbours(saved_space, tmp_path, format, name):
    space = load(saved_space)
    export(space, "de", tmp_path / name, format)
    theirs = KeyedVectors.load_word2vec_format(str(tmp_path / name), binary="binary" in format)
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
    assert "something else" in cli("export", saved_space, *line.split(), saved_space).error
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
def test_phrases_load_in_gensim_and_never_repeat_a_word(space, tmp_path, format, caplog):
    space["en"].words[:4] = "ice cream", "give up", "ice_cream", "no\u00a0break"
    export(space, "en", tmp_path / "en.vec", format)
    theirs = KeyedVectors.load_word2vec_format(str(tmp_path / "en.vec"), binary="binary" in format)
    assert theirs.index_to_key == ["give_up", *space["en"].words[2:]]
    np.testing.assert_array_equal(theirs.vectors, space["en"].vectors[1:])
    assert "in 1 phrases, and left out 1" in caplog.text
