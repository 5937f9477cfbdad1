"""The tokens and tags of a file: which layout it has, and which of its columns to read."""

import re
from collections import Counter
from collections.abc import Iterator

from isogloss.core.errors import InputError
from isogloss.formats.sources import Source
from isogloss.formats.tables import headers
from isogloss.formats.tables.read import FENCE, Table, read_table
from isogloss.formats.tagged import conllu, inline, numbering
from isogloss.formats.tagged.schemes import OUTSIDE, SPAN_TAG, are_spans, outermost
from isogloss.formats.tagged.words import Words, after_gaps, filled

LAYOUT = "Give CoNLL-U, or a token and its tag on each line and a blank line after each sentence."

_TOKEN_TITLES = {"token", "tokens", "word", "words", "form", "text"}
_TAG_TITLES = {"tag", "tags", "label", "labels", "pos", "upos", "ner", "ner_tags", "entity"}
_HEADER_ROWS = 10
_ID = re.compile(r"\d+(?:[-.]\d+)?")
_QUOTED = re.compile(r'"((?:[^"]|"")+)"')
_METADATA = re.compile(r"#[^\t=]*\w *=")
_INNER_SPANS = re.compile(r"[|+#][BIESLU]-.*")  # As in "I-ORG|B-LOC".

_Row = tuple[int, tuple[str, ...]]


def read_words(file: Source) -> Words:
    name, text = file.name, "" if file.is_zip else file.text
    table = Table(name, text, "\t") if conllu.is_conllu(text) else read_table(file)
    if joiner := inline.find_joiner(text):
        return inline.read_lines(text, joiner, name)
    rows = [row for row in _rows(table) if "-DOCSTART-" not in row[1][:2]]
    declared = conllu.declared_columns(text)
    top, titles = (0, []) if declared else _header(rows)
    rows = _even_rows(rows[top:], len(declared or titles), name, pad=bool(titles))
    lines = [line for line, _ in rows]
    columns = [[cells[at] for _, cells in rows] for at in range(len(rows[0][1]))]
    if declared or (titles[:1] in ([], ["id"]) and _are_conllu(columns)):
        return conllu.read_columns(lines, declared or conllu.COLUMNS, columns, name)
    return filled(_choose(lines, titles or [""] * len(columns), columns, name), "", name)


def _header(rows: list[_Row]) -> tuple[int, list[str]]:
    """How many rows are no data, and the titles in the last of them."""
    for count, (_, cells) in enumerate(rows[:_HEADER_ROWS], 1):
        titles = headers.titles(list(cells))
        others = [each for each in titles if each in _TAG_TITLES or numbering.names_sentences(each)]
        # Below a row of its own width, a token "word" with the tag "POS" is data.
        is_top = count == 1 or len(rows[count - 2][1]) != len(cells)
        if others and is_top and not _TOKEN_TITLES.isdisjoint(titles):
            return count, titles
    if len(rows) > 1 and _is_unlike(rows[0][1], [cells for _, cells in rows[1:]]):
        return 1, headers.titles(list(rows[0][1]))
    return 0, []


def _is_unlike(top: tuple[str, ...], rows: list[tuple[str, ...]]) -> bool:
    """Whether a row has unknown titles: above numbers, or above spans beside a known title."""
    below = [cells for cells in rows if cells[0][:1] != "#"]
    if top[0][:1] == "#" or are_spans({top[-1]}) or numbering.are_numbers(top[:1]):
        return False
    if not all(map(set(top).isdisjoint, below)):
        return False
    if len(top) > 2 and numbering.are_numbers([cells[0] for cells in below]):
        return True
    has_title = not _TOKEN_TITLES.isdisjoint(headers.titles(list(top)))
    return has_title and any(OUTSIDE in cells for cells in below)


def _even_rows(rows: list[_Row], width: int, name: str, *, pad: bool) -> list[_Row]:
    """Rows of one width, without comments. Under a header, the last cells may be empty."""
    plain = [cells for _, cells in rows if cells[0][:1] != "#"]
    source = "in the header" if width else "on most lines"
    widths = Counter(map(len, plain))
    width = width or max(widths, key=widths.__getitem__, default=0)
    if width < 2 or not plain:
        raise InputError(f"{name}, line {rows[0][0] if rows else 1}: there is no tag. {LAYOUT}")
    numbered = width > 2 and all(_ID.fullmatch(cells[0]) for cells in plain)
    even = []
    for line, cells in rows:
        fits = len(cells) == width or (pad and len(cells) in widths)
        if cells[0][:1] == "#" and (not fits or (numbered and cells[0] == "#")):
            continue  # Elsewhere "#" is a token.
        if len(cells) > width or (len(cells) < width and not pad):
            raise InputError(
                f"{name}, line {line}: {sum(map(bool, cells))} of the columns are filled here, "
                f"and {width} {source}. Give each token the same columns."
            )
        even.append((line, cells + ("",) * (width - len(cells))))
    return even


def _are_conllu(columns: list[list[str]]) -> bool:
    """Further columns of its own, but for spans, do not hide a treebank."""
    width = len(conllu.COLUMNS)
    if len(columns) < width or not all(map(_ID.fullmatch, set(columns[0]))):
        return False
    has_spans = any(are_spans(set(cells)) for cells in columns[width:])
    has_upos = conllu.UNIVERSAL_TAGS.issuperset(set(columns[3]) - {"_"})
    return len(columns) == width or (has_upos and not has_spans)


def _choose(lines: list[int], titles: list[str], columns: list[list[str]], name: str) -> Words:
    """Without titles: the first column of words, and the last of spans or else of any tags."""
    gaps = after_gaps(lines)
    numbers = numbering.find_openings(titles, columns, has_gaps=any(gaps[1:]))
    left = dict(enumerate(columns))
    for at in numbers:
        if len(left) > 2 and titles[at] not in _TOKEN_TITLES | _TAG_TITLES:
            del left[at]
    opens = numbering.joined(gaps, [marks for at, marks in numbers.items() if at not in left])
    if not (token_at := [at for at in left if titles[at] in _TOKEN_TITLES]):
        token_at = [at for at in [*left][:-1] if _may_be_tokens(left[at])] or [*left]
        if len(left) > 2:
            _refuse_numbers(lines, left[token_at[0]], name)
    titled = [cells for at, cells in left.items() if titles[at] in _TAG_TITLES]
    others = titled or [cells for at, cells in left.items() if at > token_at[0]]
    if not others:
        raise InputError(f"{name}, line {lines[0]}: there is no tag after the token. {LAYOUT}")
    tags, spans = others[-1], [cells for cells in others if are_spans(set(cells))]
    if spans and (spans[-1] is tags or not titled):
        tags = [_INNER_SPANS.sub("", tag) for tag in outermost(spans)]
    return Words(lines, opens, left[token_at[0]], tags)


def _may_be_tokens(cells: list[str]) -> bool:
    return not (numbering.are_numbers(cells) or all(map(SPAN_TAG.fullmatch, set(cells))))


def _refuse_numbers(lines: list[int], cells: list[str], name: str) -> None:
    """With one damaged cell, a column of numbers would be read as the tokens."""
    odd = [at for at, cell in enumerate(cells) if not _ID.fullmatch(cell)]
    if odd and sum(cell[:1].isdigit() for cell in cells) > 0.9 * len(cells):
        at = odd[0]
        raise InputError(f"{name}, line {lines[at]}: {cells[at]!r:.40} is no number. Correct it.")


def _rows(table: Table) -> Iterator[_Row]:
    """Quotes and commas are tokens here, so only a spreadsheet's file is read as a table."""
    if table.delimiter not in ("\t", " "):
        yield from ((line, tuple(cells)) for line, cells in table.rows())
        return
    for number, line in enumerate(table.lines, 1):
        line = line.lstrip(" ").rstrip()
        if not line or FENCE.fullmatch(line) or (line[0] == "#" and _METADATA.match(line)):
            continue
        cells = line.split("\t") if "\t" in line else filter(None, line.split(" "))
        if "\t" in line and ('"' in line or " " in line):
            cells = [_unquoted(cell.strip()) for cell in cells]
        yield number, tuple(cells)


def _unquoted(cell: str) -> str:
    return found[1].replace('""', '"') if (found := _QUOTED.fullmatch(cell)) else cell
