"""FreeDict's dictd files: an ``.index`` of offsets into a ``.dict`` or ``.dict.dz``."""

import logging
import re
import string
from collections.abc import Iterator
from pathlib import Path

from isogloss.core.errors import InputError
from isogloss.formats.dictionaries import entries
from isogloss.formats.files import wrong_encoding
from isogloss.formats.sources import Source
from isogloss.store.files import local_path

logger = logging.getLogger(__name__)

_DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
_INDEX_ROW = re.compile(r"([^\t]*)\t([A-Za-z0-9+/]{1,8})\t([A-Za-z0-9+/]{1,8})(?:\t.*)?")
_AFTER_HEADWORD = re.compile(r" /\S[^/]*/| <[^<>]*>")
_CROSS_REFERENCE = re.compile(r"(?:See also|\bsee|Synonyms?|Antonyms?|Note):.*")
_INFLECTION = re.compile(r"^[^{:]*\{[^{}]*\}:")  # As in "Plural of {mti}: tree".
_NEW_SENSE = re.compile(r"[; ]|\d+\.")
_SENSE_NUMBER = re.compile(r"(?<!\S)\d+\.(?!\S)")


def _find_files(given: Source) -> tuple[Path, Path] | None:
    """The index and the entries, if ``given`` is either file of a dictd dictionary."""
    file = local_path(given.path)
    stem = re.sub(r"\.(?:index|dict(?:\.dz|\.gz)?)$", "", str(file))
    if stem == str(file) or not file.is_file():
        return None
    index = Path(f"{stem}.index")
    bodies = [file] if file != index else [Path(f"{stem}.dict{end}") for end in (".dz", "", ".gz")]
    body = next((body for body in bodies if body.is_file()), None)
    if body and index.is_file():
        return index, body
    if file.suffix in (".index", ".dz"):
        other = (index if body else bodies[0]).name
        raise InputError(f"{given.name} is half of a dictd dictionary. Put {other} beside it.")
    return None


def read_pairs(file: Source, languages: tuple[str, str]) -> list[entries.Pair] | None:
    if not (files := _find_files(file)):
        return None
    index, entries_file = map(file.member, files)
    data, body, encoding = entries_file.data, entries_file.name, file.encoding
    pairs: list[tuple[str, str]] = []
    untranslated = end = 0
    for start, stop in sorted(set(_spans(index, body, len(data)))):
        if start < end:
            raise InputError(f"{index.name}: its entries overlap. Download the dictionary again.")
        end = stop
        try:
            entry = data[start:stop].decode(encoding)
        except UnicodeError:
            raise wrong_encoding(body, data.count(b"\n", 0, start) + 1, encoding) from None
        # The index spells headwords without capitals or punctuation, so take the entry's own.
        heading, *lines = entry.strip().split("\n")
        headwords = _AFTER_HEADWORD.split(heading)[0].strip()
        found = [
            pair
            for sense in _senses(lines)
            for pair in entries.pair_up(headwords, sense, f"{body}, entry {headwords!r:.40}")
            if headwords
        ]
        untranslated += not found
        pairs += found
    if untranslated:
        logger.warning("%s: skipped %d entries with no translation", body, untranslated)
    return pairs


def _spans(index: Source, body: str, size: int) -> Iterator[tuple[int, int]]:
    for number, line in enumerate(index.text.split("\n"), 1):
        if not line.strip() or line.startswith(("00database", "00-database")):
            continue
        row = _INDEX_ROW.fullmatch(line.rstrip())
        if not row or (stop := _number(row[2]) + _number(row[3])) > size:
            raise InputError(
                f"{index.name}, line {number}: this does not point to an entry of {body}. "
                "Download both files again."
            )
        yield _number(row[2]), stop


def _number(digits: str) -> int:
    value = 0
    for digit in digits:
        value = value * 64 + _DIGITS.index(digit)
    return value


def _senses(lines: list[str]) -> Iterator[str]:
    """The translations. An unmarked line after one is a definition in the headword's language."""
    due = True
    for line in lines:
        # Examples, notes and cross-references are indented.
        if not line.strip() or line.startswith(("  ", " see:")):
            continue
        if not (due or _NEW_SENSE.match(line)):
            continue
        due = bool(_SENSE_NUMBER.fullmatch(line.rstrip()))
        line = _INFLECTION.sub("", _CROSS_REFERENCE.sub("", line))
        line = entries.drop_remarks(_AFTER_HEADWORD.sub("", line))
        for sense in _SENSE_NUMBER.split(line):
            if sense := sense.strip(" \r;,."):
                yield sense
