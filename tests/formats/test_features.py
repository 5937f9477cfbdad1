"""Document vectors made by other programs."""

import io

import numpy as np
import pytest

from isogloss.core.errors import InputError
from isogloss.formats.sources import Source
from isogloss.formats.vectors.features import FEATURES, read_features, write_features

MATRIX = np.random.default_rng(0).standard_normal((6, 4)).astype(np.float32)


def written(save, *arguments, **options):
    stream = io.BytesIO()
    save(stream, *arguments, **options)
    return stream.getvalue()


def text(**options):
    return written(np.savetxt, MATRIX, **options)


@pytest.fixture
def read(tmp_path):
    def read(content, rows=6, encoding="utf-8", **options):
        (tmp_path / "features").write_bytes(content)
        return read_features(Source.of(tmp_path / "features", encoding), rows, **options)

    return read


FORMS = {
    "npy": written(np.save, MATRIX),
    "npy of doubles": written(np.save, MATRIX.astype(np.float64)),
    "LASER": MATRIX.tobytes(),
    "spaces": text(),
    "commas": text(delimiter=",", newline="\r\n"),
    "decimal commas": text(delimiter=";").replace(b".", b","),
    "true minus signs": text(fmt="%.9g").replace(b"-", "−".encode()),
    "a comment": text(header="made elsewhere"),
    "titles": b"a,b,c,d\n" + text(delimiter=","),
    "pandas titles": b"0,1,2,3\n" + text(delimiter=","),
}


@pytest.mark.parametrize("form", FORMS)
def test_forms_give_the_same_matrix(read, form):
    found = read(FORMS[form])
    assert found.dtype == np.float32
    np.testing.assert_array_equal(found, MATRIX)


def test_round_trip(tmp_path):
    write_features(MATRIX, tmp_path / "train.npy")
    np.testing.assert_array_equal(np.load(tmp_path / "train.npy"), MATRIX)


REFUSED = {
    "has 5 rows of 4 values, but there are 6": written(np.save, MATRIX[:5]),
    "not a matrix": written(np.save, MATRIX[0]),
    "damaged or holds objects": written(np.save, MATRIX.astype(object)),
    "damaged": written(np.save, MATRIX)[:-4],
    "zip archive": written(np.savez, MATRIX),
    "do not make 6 equal rows": MATRIX.tobytes()[:-4],
    "row 3: a value is nan": np.where(MATRIX[2, 1] == MATRIX, np.nan, MATRIX).tobytes(),
    "line 2: 'x' is not a number": b"1.5 2\n3.5 x\n",
    "line 2: '#DIV/0!' is not a number": b"1.5 2\n#DIV/0! 3\n",
    "line 2: 3 values follow rows of 2": b"1.5 2\n3.5 4 5\n",
}


@pytest.mark.parametrize("message", REFUSED)
def test_refusals(read, message):
    with pytest.raises(InputError, match=message):
        read(REFUSED[message])


def test_only_saved_features_that_are_no_input_may_be_replaced(tmp_path):
    write_features(np.eye(3).T, path := tmp_path / "train.npy")
    FEATURES.check(path)
    with pytest.raises(InputError, match="also an input"):
        FEATURES.check(path, [path])
    np.save(path, np.arange(3))
    with pytest.raises(InputError, match="not a file of saved features"):
        FEATURES.check(path)
