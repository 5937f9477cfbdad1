"""Whatever is done to a file, a reader returns a result or raises InputError."""

import gzip
import io
import lzma
import random
import struct
from importlib.util import find_spec

import openpyxl
import pytest

from isogloss.core.errors import InputError
from isogloss.formats.corpora.read import read_corpus
from isogloss.formats.dictionaries.read import read_dictionary
from isogloss.formats.sources import Source
from isogloss.formats.vectors.read import read_vectors

INSERTS = [b"", b"\t", b"\n", b" ", b'"', b",", b";", b"\0", b"\xff", b"#", b"9999999999", b"nan"]


def corpus(path):
    return list(read_corpus(Source.of(path)))


def vectors(path):
    return read_vectors(Source.of(path))


def dictionary(path):
    return read_dictionary(path, ("de", "en"))


def workbook():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Haus", "house"])
    book.save(saved)
    return saved.getvalue()


def fasttext_model():
    settings = struct.pack("<14id", 793712314, 12, 2, 5, 5, 1, 5, 1, 2, 2, 3, 3, 6, 100, 1e-4)
    words = struct.pack("<3i2q", 1, 1, 0, 9, -1) + b"haus\0" + struct.pack("<qb", 9, 0)
    matrices = struct.pack("<b2q8f", 0, 4, 2, *range(8)) + struct.pack("<b2q2f", 0, 1, 2, 0, 0)
    return settings + words + matrices


DUMP = b"<mediawiki><page><revision><text>a {{b}} [[c|d]]</text></revision></page></mediawiki>"
DICTD = {"d.index": b"haus\tA\tP\n", "d.dict": b"Haus <n>\nhouse\n"}
CASES = [
    ("c.txt", "Häuser und\nBäume".encode(), corpus),
    ("c.gz", gzip.compress(b"some text\n", mtime=0), corpus),
    ("c.xz", lzma.compress(b"some text\n"), corpus),
    *[("c.xml", DUMP, corpus)] * bool(find_spec("mwparserfromhell")),
    ("d.csv", b'Title\n\nde,en,score\nEis,"ice, ice cream",0.5\nHaus,house,1\n', dictionary),
    ("d.tsv", b"de_haus\ten_house\nde_eis\ten_ice_cream\n", dictionary),
    ("d.txt", b"Haus house\nBaum tree\n", dictionary),
    ("d.xlsx", workbook(), dictionary),
    *((name, data, dictionary) for name, data in DICTD.items()),
    ("v.vec", b"2 2\na 0.5 1\nb c -1 1e-3\n", vectors),
    ("v.glove", b"a 0.5 1\nb -1 1e-3\n", vectors),
    (
        "v.w2v",
        b"2 2\n" + b"".join(w + struct.pack("<2f", 1, 2) for w in (b"a ", b"b ")),
        vectors,
    ),
    ("v.bin", fasttext_model(), vectors),
]


@pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
@pytest.mark.parametrize(("name", "data", "reader"), CASES, ids=[case[0] for case in CASES])
def test_only_input_errors_escape(tmp_path, name, data, reader):
    for other, contents in {**DICTD, name: data}.items():
        (tmp_path / other).write_bytes(contents)
    assert reader(tmp_path / name)
    generator = random.Random(0)
    for _ in range(150):
        damaged = bytearray(data)
        for _ in range(generator.randint(1, 4)):
            start = generator.randint(0, len(damaged))
            stop = start + generator.choice([0, 1, 1, 1, 4, len(data)])
            damaged[start:stop] = generator.choice(
                [generator.choice(INSERTS), generator.randbytes(1)]
            )
        (tmp_path / name).write_bytes(damaged)
        try:
            assert reader(tmp_path / name)
        except InputError as error:
            assert str(tmp_path) in str(error)
