import csv

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from isogloss.errors import InputError
from isogloss.formats import files
from isogloss.formats.tables import read as tables
from isogloss.formats.tables.read import read_table


def rows_of(path, text):
    path.write_text(text, "utf-8")
    return list(read_table(path).rows())


def test_rows_keep_their_line_numbers(tmp_path):
    rows = rows_of(tmp_path / "t", 'label,text\n\nsport,"one,\n""two"""\n,\nnews, three ,\n')
    assert rows == [(1, ["label", "text"]), (3, ["sport", 'one,\n"two"']), (6, ["news", "three"])]


def test_stray_quotes_swallow_no_rows(tmp_path):
    rows = rows_of(tmp_path / "t", 'quote\t"\nHaus\thouse\nZoll\t12"\n')
    assert [row.cells for row in rows] == [["quote", '"'], ["Haus", "house"], ["Zoll", '12"']]


def test_spaces_may_stand_around_a_quoted_cell(tmp_path):
    rows = rows_of(tmp_path / "t", '"a, b" , "c" \n"d","e"\n')
    assert [row.cells for row in rows] == [["a, b", "c"], ["d", "e"]]


def test_a_cell_may_hold_a_long_document(tmp_path):
    document = "word, " * 50_000 + "end"
    assert rows_of(tmp_path / "t", f'a\tb\nc\t"{document}"')[1].cells == ["c", document]


CELL = st.text('aé ,;"\n', max_size=6).map(lambda text: f"x{text}y")


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(CELL, CELL), min_size=1), st.sampled_from(",;\t"))
def test_what_the_csv_module_quotes_is_read_back(tmp_path_factory, rows, delimiter):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter, quoting=csv.QUOTE_ALL).writerows(rows)
    assert [tuple(row.cells) for row in read_table(path).rows()] == rows


def test_a_workbook_gives_its_longest_sheet(tmp_path, caplog):
    book = openpyxl.Workbook()
    book.active.append(["About this file"])
    sheet = book.create_sheet("Words")
    for row in (["Haus", "house"], [], ["zehn", 10, None]):
        sheet.append(row)
    book.save(tmp_path / "t.xlsx")
    rows = list(read_table(tmp_path / "t.xlsx").rows())
    assert rows == [(1, ["Haus", "house"]), (3, ["zehn", "10"])]
    assert "'Words'" in caplog.text


@pytest.mark.parametrize(
    ("module", "limit"),
    [(files, "MAX_TABLE_SIZE"), (files, "MAX_LINE_LENGTH"), (tables, "MAX_ROWS")],
)
def test_limits_are_enforced(tmp_path, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 5)
    with pytest.raises(InputError, match="limit"):
        rows_of(tmp_path / "t", "Haus\thouse\n" * 6)
