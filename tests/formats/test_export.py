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
