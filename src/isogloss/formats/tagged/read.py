"""Annotated sentences, from CoNLL-U, token-tag columns or memory."""

import logging
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

from isogloss.errors import InputError
from isogloss.formats.files import FilePath, WholeFile
from isogloss.formats.tables.read import Row, as_table
from isogloss.formats.tagged.schemes import (
    BIO,
    OUTSIDE,
    PLAIN,
    PREFIXES,
    SCHEMES,
    impossible,
    rewritten,
)
from isogloss.limits import MAX_TAGGED_LENGTH

logger = logging.getLogger(__name__)

TaggedSource = FilePath | Iterable[Sequence[tuple[str, str]]]

_LAYOUT = "Give CoNLL-U, or a token and its tag on each line and a blank line after each sentence."
_TOKEN_TITLES = {"token", "tokens", "word", "words", "form", "text"}
_TAG_TITLES = {"tag", "tags", "label", "labels", "pos", "upos", "ner", "ner_tags", "entity"}
_CONLLU_COLUMNS, _FORM, _UPOS, _XPOS, _MISC = 10, 1, 3, 4, 9
_NO_WORD = re.compile(r"\d+[-.]\d+")  # The ID of a token of several words, or of an empty node.
_SPAN_IN_MISC = re.compile(r"(?:^|\|)(?:NE|NER|name)=([^|]+)")
_LIKE_A_SPAN = re.compile(r"[A-Za-z][-_]\w.*|\w+[-_][BI]")
_QUOTED = re.compile(r'"((?:[^"]|"")+)"')

_Sentence = list[Row]


@dataclass(frozen=True)
class Tagged:
    """Spans are held in BIO, whichever ``scheme`` they were written in."""

    name: str
    tokens: list[list[str]]
    tags: list[list[str]]
    scheme: str
    first_places: dict[str, str]  # Of each tag.


def read_tagged(
    source: TaggedSource,
    *,
    encoding: str = "utf-8",
    scheme: str | None = None,
    strict: bool = True,
) -> Tagged:
    """Unless ``strict``, an impossible span is read as conlleval reads it, with a warning."""
    if isinstance(source, str | os.PathLike):
        name, unit = str(source), "line"
        sentences = _from_file(WholeFile(source, encoding))
    else:
        name, unit, sentences = "the tagged sentences", "sentence", _from_memory(source)
    where = f"{name}, {unit}"
    for rows in sentences:
        if len(rows) > MAX_TAGGED_LENGTH:
            raise InputError(
                f"{where} {rows[0].line}: this sentence has {len(rows):,} tokens, and the limit "
                f"is {MAX_TAGGED_LENGTH:,}. {_LAYOUT}"
            )
    tokens = [[unicodedata.normalize("NFC", row.cells[0]) for row in rows] for rows in sentences]
    tags = [[unicodedata.normalize("NFC", row.cells[1]) for row in rows] for rows in sentences]
    scheme = _scheme(sentences, tags, scheme, where, strict)
    tags = [rewritten(each, PLAIN if scheme == PLAIN else BIO) for each in tags]
    lines = dict(reversed([*zip(chain(*tags), (row.line for row in chain(*sentences)), strict=True)]))
    places = {tag: f"{where} {lines[tag]}" for tag in sorted(lines, key=lines.__getitem__)}
    return Tagged(name, tokens, tags, scheme, places)


def _from_memory(source: Iterable[Sequence[tuple[str, str]]]) -> list[_Sentence]:
    sentences = []
    for number, pairs in enumerate(source if isinstance(source, Iterable) else (), 1):
        for pair in pairs if isinstance(pairs, list | tuple) else [None]:
            two = isinstance(pair, list | tuple) and len(pair) == 2
            if not (two and all(isinstance(each, str) and each for each in pair)):
                raise InputError(f"tagged sentence {number} is not a list of (token, tag) strings")
        sentences.append([Row(number, list(pair)) for pair in pairs])
    if not any(sentences):
        raise InputError("give tagged sentences as a path, or as lists of (token, tag) pairs")
    return [rows for rows in sentences if rows]


def _from_file(file: WholeFile) -> list[_Sentence]:
    """Return rows of a token and its tag."""
    name, rows = file.path, list(_rows(file))
    width = Counter(len(row.cells) for row in rows).most_common(1)[0][0] if rows else 0
    if width < 2:
        raise InputError(f"{name}, line {rows[0].line if rows else 1}: there is no tag. {_LAYOUT}")
    sentences: list[_Sentence] = [[]]
    for before, row in pairwise([rows[0], *rows]):
        if row.line > before.line + 1:
            sentences.append([])
        if row.cells[0] == "-DOCSTART-" or (row.cells[0][:1] == "#" and len(row.cells) != width):
            continue
        if row.is_comment and not sentences[-1] and "=" in "".join(row.cells):
            continue
        if len(row.cells) != width or not (row.cells[0] and row.cells[-1]):
            raise InputError(
                f"{name}, line {row.line}: {sum(map(bool, row.cells))} columns are filled here, "
                f"and {width} on most lines. Give each token the same columns."
            )
        sentences[-1].append(row)
    sentences = [each for each in sentences if each]
    if not sentences:
        raise InputError(f"{name} holds no tagged token. {_LAYOUT}")
    if width == _CONLLU_COLUMNS and all(each[0].cells[0][0].isdigit() for each in sentences):
        return _from_conllu(sentences, name)
    return _from_columns(sentences, name)


def _rows(file: WholeFile) -> Iterator[Row]:
    """Quotes and commas are tokens here, so only a spreadsheet's file is read as a table."""
    table = as_table(file)
    if table.delimiter not in ("\t", " ") and not re.search(r"\n\d+\t", table.text):
        yield from table.rows()
        return
    for number, line in enumerate(table.lines, 1):
        if "\t" in (line := line.strip(" ").rstrip()):
            cells = [cell.strip() for cell in line.split("\t")]
            yield Row(number, [_unquoted(cell) for cell in cells] if '"' in line else cells)
        elif line:
            yield Row(number, [line] if line.startswith("# text") else re.split(" +", line))


def _unquoted(cell: str) -> str:
    return found[1].replace('""', '"') if (found := _QUOTED.fullmatch(cell)) else cell


def _from_conllu(sentences: list[_Sentence], name: FilePath) -> list[_Sentence]:
    """Read UPOS. Where that is blank throughout, read what `tag label` writes in its place."""
    sentences = _parted(
        [[row for row in rows if not _NO_WORD.fullmatch(row.cells[0])] for rows in sentences]
    )
    words = [*chain(*sentences)]
    column = _UPOS
    if all(row.cells[_UPOS] == "_" for row in words):
        column = _MISC if any(_SPAN_IN_MISC.search(row.cells[_MISC]) for row in words) else _XPOS

    def tag(row: Row) -> str:
        if column == _MISC:
            return found[1] if (found := _SPAN_IN_MISC.search(row.cells[_MISC])) else OUTSIDE
        if row.cells[column] in ("_", ""):
            raise InputError(f"{name}, line {row.line}: this word has no tag. Fill in its UPOS.")
        return row.cells[column]

    return [[Row(row.line, [row.cells[_FORM], tag(row)]) for row in rows] for rows in sentences]


def _parted(sentences: list[_Sentence]) -> list[_Sentence]:
    """Begin a sentence wherever the numbers begin again, whatever became of the blank lines."""
    parted: list[_Sentence] = []
    for row in chain(*sentences):
        if row.cells[0] == "1" or not parted:
            parted.append([])
        parted[-1].append(row)
    return parted


def _from_columns(sentences: list[_Sentence], name: FilePath) -> list[_Sentence]:
    """The token is first, or follows its number. The tag is in the last column of spans, or last."""
    titles = [cell.lower() for cell in sentences[0][0].cells]
    named = [
        [place for place, title in enumerate(titles) if title in known]
        for known in (_TOKEN_TITLES, _TAG_TITLES)
    ]
    if all(named):
        token, tag = named[0][0], named[1][-1]
        sentences = [rows for rows in (sentences[0][1:], *sentences[1:]) if rows]
    else:
        words = [*chain(*sentences)]
        token = int(len(titles) > 2 and all(row.cells[0].isdigit() for row in words))
        others = range(token + 1, len(titles))
        spans = [at for at in others if _are_spans({row.cells[at] for row in words})]
        tag = (spans or others)[-1]
    if not sentences:
        raise InputError(f"{name} holds only a header. {_LAYOUT}")
    return [[Row(at, [cells[token], cells[tag]]) for at, cells in rows] for rows in sentences]


def _are_spans(tags: set[str]) -> bool:
    if OUTSIDE in tags and tags <= {OUTSIDE, *"BIES"}:
        return True
    if OUTSIDE in tags:
        return any(map(_LIKE_A_SPAN.fullmatch, tags))
    return 2 * sum(tag[:2] in ("B-", "I-", "E-", "S-") for tag in tags) > len(tags)


def _scheme(
    sentences: list[_Sentence], tags: list[list[str]], given: str | None, where: str, strict: bool
) -> str:
    """Return the scheme that the fewest tags contradict, and refuse those that do."""
    names = {scheme.lower(): scheme for scheme in SCHEMES}
    if given is not None and given.lower() not in names:
        raise InputError(f"there is no scheme {given!r}. Choose {', '.join(SCHEMES)}.")
    distinct = {*chain(*tags)}
    choices = [names[given.lower()]] if given else [*PREFIXES] if _are_spans(distinct) else [PLAIN]
    if choices == [PLAIN]:
        return PLAIN
    if unknown := {tag for tag in distinct if not re.fullmatch(r"O|[BIES](-\S.*)?", tag)}:
        line, (_, tag) = next(row for row in chain(*sentences) if row.cells[1] in unknown)
        raise InputError(
            f"{where} {line}: the tag {tag!r:.40} is of no known scheme. Write spans in BIO, IOB1 "
            "or BIOES (O, B-PER, I-PER, E-PER, S-PER), or add --scheme plain if these are no spans."
        )
    faults = {}
    for scheme in choices:
        faults[scheme] = [
            (rows[place], proper)
            for rows, each in zip(sentences, tags, strict=True)
            for place, proper in impossible(each, scheme)
        ]
        if not faults[scheme]:
            return scheme
    scheme = min(faults, key=lambda scheme: len(faults[scheme]))
    (line, (_, tag)), proper = faults[scheme][0]
    message = (
        f"{where} {line}: {tag} makes an impossible span in {scheme}, which would have {proper} "
        f"here ({len(faults[scheme]):,} such places in all)"
    )
    if strict:
        raise InputError(f"{message}. Correct the tag or its neighbours.")
    logger.warning("%s. Such a tag opens a span, as in conlleval.", message)
    return scheme
