import csv

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from isogloss.core.errors import InputError
from isogloss.formats import files
from isogloss.formats.sources import Source
from isogloss.formats.tables import read as tables
from isogloss.formats.tables.read import read_table
from isogloss.formats.tables.write import check_table, write_rows


def rows_of(path, text):
    path.write_text(text, "utf-8")
    return list(read_table(Source.of(path)).rows())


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
    assert [tuple(row.cells) for row in read_table(Source.of(path)).rows()] == rows


def test_a_workbook_gives_its_longest_sheet(tmp_path, caplog):
    book = openpyxl.Workbook()
    book.active.append(["About this file"])
    sheet = book.create_sheet("Words")
    for row in (["Haus", "house"], [], ["zehn", 10, None]):
        sheet.append(row)
    book.save(tmp_path / "t.xlsx")
    rows = list(read_table(Source.of(tmp_path / "t.xlsx")).rows())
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


def test_a_stray_quote_leaves_the_other_cells_of_its_row_unquoted(tmp_path):
    rows = rows_of(tmp_path / "t", '"a, b","5 inch,"say ""c"""\n,"x" y,"d"\n"e","f","g"\n')
    assert [row.cells for row in rows] == [
        *(["a, b", '"5 inch', 'say "c"'], ["", '"x" y', "d"], ["e", "f", "g"])
    ]


def test_a_written_workbook_keeps_text_as_text_and_numbers_as_numbers(tmp_path):
    write_rows([["word", "score"], ["=1+1", 0.5], ["#N/A", None], ["a\1b", 2]], tmp_path / "t.XLSX")
    sheet = openpyxl.load_workbook(tmp_path / "t.XLSX").active
    assert [(cell.value, cell.data_type) for cell in sheet[2]] == [("=1+1", "s"), (0.5, "n")]
    assert sheet["A3"].data_type == "s"
    assert list(read_table(Source.of(tmp_path / "t.XLSX")).rows())[-1].cells == ["a\1b", "2"]


def test_excels_spelling_of_a_line_end_is_no_part_of_a_cell(tmp_path):
    write_rows([["mbwa", "dog_x000D_\n"], ["mti_x000d_", "tree"]], tmp_path / "t.xlsx")
    cells = [row.cells for row in read_table(Source.of(tmp_path / "t.xlsx")).rows()]
    assert cells == [["mbwa", "dog"], ["mti", "tree"]]


@pytest.mark.parametrize("name", ["t.xlsx", "t.csv", "t.tsv.gz"])
def test_only_earlier_output_that_nobody_marked_may_be_replaced(tmp_path, name):
    path, header = tmp_path / name, [None, "EN", "score"]
    write_rows([["de", "en", "score"], ["Haus", "house, home", 0.5]], path)
    check_table(path, header, "a ranking")
    with pytest.raises(InputError, match="also an input"):
        check_table(path, header, "a ranking", [path])
    for rows in (["de en"], ["en score"], ["pupil class score", "Ana 3 7"], ["de en score ok"]):
        write_rows(map(str.split, rows), path)
        with pytest.raises(InputError, match="not a ranking"):
            check_table(path, header, "a ranking")


@pytest.mark.parametrize("rows", ["Haus\thome\n", "Haus\thouse\tx\n", "Haus\thouse\nEi\tegg\n", ""])
def test_a_table_with_a_changed_marked_added_or_deleted_row_is_kept(tmp_path, rows):
    write_rows([["de", "en"], ["Haus", "house"]], path := tmp_path / "t.tsv")
    path.write_text(f"de\ten\n{rows}")
    with pytest.raises(InputError, match="someone's work"):
        check_table(path, ["de", "en"], "a ranking")


@pytest.mark.parametrize(
    "mark",
    [
        lambda book: setattr(book.active["A2"], "font", openpyxl.styles.Font(color="FF0000")),
        lambda book: setattr(book.active["A2"], "comment", openpyxl.comments.Comment("no", "Ana")),
        lambda book: book.create_sheet().append(["my notes"]),
    ],
)
def test_a_workbook_with_a_colour_a_comment_or_a_further_sheet_is_kept(tmp_path, mark):
    write_rows([["de", "en"], ["Haus", "house"]], tmp_path / "t.xlsx")
    mark(book := openpyxl.load_workbook(tmp_path / "t.xlsx"))
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(InputError, match="someone's work"):
        check_table(tmp_path / "t.xlsx", ["de", "en"], "a ranking")


def test_sheets_with_one_header_are_read_together(tmp_path):
    book = openpyxl.Workbook()
    sheets = {"A": [["lug", "en"], ["a", "1"]], "Notes": [["by", "Ana"]]}
    sheets["B"] = [["lug", "en"], ["b", "2"], ["c", "3"]]
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    rows = read_table(Source.of(tmp_path / "a.xlsx")).rows()
    assert [row.cells[0] for row in rows] == ["lug", "a", "b", "c"]


def rows_of_sheets(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row.split())
    book.save(path / "a.xlsx")
    return [" ".join(row.cells) for row in read_table(Source.of(path / "a.xlsx")).rows()]


def test_sheets_are_joined_by_their_titles_in_any_order_and_below_a_heading(tmp_path):
    nouns, verbs = ["Nouns", "lug en", "embwa dog"], ["Verbs", "EN Lug", "go genda", "read soma"]
    found = rows_of_sheets(tmp_path, Prose=["words"] * 20, Nouns=nouns, Verbs=verbs)
    assert found == [*nouns, "genda go", "soma read"]


@pytest.mark.parametrize("other", [["omuti tree"], ["wol en", "xaj dog"], ["a b c"] * 11])
def test_a_sheet_of_rows_under_other_titles_is_neither_lost_nor_guessed_at(tmp_path, other):
    with pytest.raises(InputError, match="sheets 'A' and 'B' have different first rows"):
        rows_of_sheets(tmp_path, A=["lug en", *["embwa dog"] * 20], B=other)
