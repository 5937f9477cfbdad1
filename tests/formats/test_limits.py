"""Small files that would unpack to gigabytes."""

import gzip
import io
import tarfile
import zipfile

import openpyxl
import pytest

from isogloss import InputError, read_dictionary
from isogloss.formats.corpora.read import read_corpus
from isogloss.formats.sources import Source
from isogloss.formats.tables.read import read_table

READERS = [
    lambda path: read_dictionary(path, ("de", "en")),
    lambda path: list(read_corpus(Source.of(path), language="de")),
]


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


def workbook(path, rows):
    openpyxl.Workbook().save(empty := io.BytesIO())
    with zipfile.ZipFile(empty) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    namespace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    sheet = f'<worksheet xmlns="{namespace}"><sheetData>{rows}</sheetData></worksheet>'
    return Source.of(zipped(path, parts | {"xl/worksheets/sheet1.xml": sheet}))


def test_cells_in_the_last_column_are_refused(tmp_path):
    rows = "".join(f'<row><c r="XFD{n}"><v>1</v></c></row>' for n in range(1, 20_000))
    with pytest.raises(InputError, match="over the limit of 10,000,000 cells"):
        read_table(workbook(tmp_path / "a.xlsx", rows))


def test_rows_that_are_only_formatted_to_the_last_column_are_read(tmp_path):
    rows = "".join(f'<row><c><v>{n}</v></c><c r="XFD{n}" s="0"/></row>' for n in range(1, 700))
    table = read_table(workbook(tmp_path / "a.xlsx", rows))
    assert list(table.rows()) == [(n, [str(n)]) for n in range(1, 700)]


def test_millions_of_empty_elements_are_refused(tmp_path):
    half, message = b"<lift>" + b"<a/>" * 5_000_001 + b"</lift>", "10,000,000 XML elements"
    (tmp_path / "a.lift.gz").write_bytes(gzip.compress(half * 2, 1))
    for path in (
        tmp_path / "a.lift.gz",
        zipped(tmp_path / "a.zip", {"a.lift": half, "b.lift": half}),
    ):
        for read in READERS:
            with pytest.raises(InputError, match=message):
                read(path)
    with pytest.raises(InputError, match=message):
        read_table(workbook(tmp_path / "a.xlsx", "<a/>" * 10_000_001))


def test_a_wikipedia_page_of_empty_elements_is_refused(tmp_path):
    pytest.importorskip("mwparserfromhell")
    (tmp_path / "a.xml").write_text("<mediawiki><page>" + "<a/>" * 100_001)
    with pytest.raises(InputError, match="limit of 100,000 XML elements in a page"):
        list(read_corpus(Source.of(tmp_path / "a.xml")))


def test_archives_of_very_many_files_are_refused(tmp_path):
    zipped(tmp_path / "a.zip", {f"{n}.lift": "x" for n in range(20_001)})
    (tmp_path / "a.tar").write_bytes(tarfile.TarInfo("a.lift").tobuf() * 20_001)
    for read in READERS:
        for name in ("a.zip", "a.tar"):
            with pytest.raises(InputError, match="over the limit of 20,000 files"):
                read(tmp_path / name)
    with pytest.raises(InputError, match="over the limit of 20,000 files"):
        read_table(Source.of(tmp_path / "a.zip"))
