"""What the cells of a dictionary hold: alternatives and remarks."""

import html
import logging
import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from isogloss.core.errors import InputError
from isogloss.core.limits import MAX_COLUMNS
from isogloss.formats.sources import Source
from isogloss.text.grammar import Listed

logger = logging.getLogger(__name__)

Pair = tuple[str, str]

LAYOUT = "Put a word and its translation on each line, with a tab between them."
MARKS = ',;|/([{<"\n、，；،؛'
"""Characters without which a cell is one entry as it stands."""

_MARK = re.compile(f"[{re.escape(MARKS)}]")
_REMARK = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|(?<=\s)<[^<>]*>")
# Flash-card programs export their cells as HTML.
_INLINE = (
    "[abiqsu]|abbr|audio|bd[io]|big|cite|code|del|dfn|em|font|img|ins|kbd|label|mark|nobr|o:p|rb|"
    "ruby|samp|small|source|span|strike|strong|su[bp]|time|tt|var|video|wbr"
)
_BLOCKS = (
    "article|aside|blockquote|body|br|caption|center|details|div|d[dlt]|figcaption|figure|footer|"
    "h[1-6r]|header|html|li|main|[ou]l|p|pre|section|summary|table|tbody|t[dhr]|tfoot|thead"
)
_HTML = re.compile(
    rf"</?(?:{_INLINE}|({_BLOCKS}))(?:\s[^<>]*|/)?>|(&#?\w{{2,8}};)"
    r"|<(r[tp]|style|script)\b[^<>]*>[^<]*</\3>|<!--[^<]*?-->|\[sound:[^\[\]]*\]",
    re.IGNORECASE,
)
_BETWEEN = r"[;\n、，；،؛]|(?<!\d),|,(?!\d)|\s/\s"
_SPLIT = re.compile(rf"{_BETWEEN}|\|").split
_SPLIT_BESIDE_CLICKS = re.compile(rf"{_BETWEEN}|\|(?![|\w])").split
_CLICK = re.compile(r"(?:\|\|?|//?)\w[^|/]*")
_SLASHED = re.compile(r"[^\s\d/]{2,}(?:/[^\s\d/]{2,})+")


class Contents(NamedTuple):
    """A dictionary's pairs, and the grammar of its headwords, which may be in either language."""

    pairs: list[Pair]
    listed: Sequence[Listed] = ()


class Accepted(NamedTuple):
    """The origins are the two sides as first accepted, where they may have been corrected.

    ``part_of_speech`` and the inflected ``forms`` are those of ``word``.
    """

    word: str
    translation: str
    note: str = ""
    origin: str = ""
    word_origin: str = ""
    part_of_speech: str = ""
    forms: tuple[str, ...] = ()

    @property
    def other_forms(self) -> list[str]:
        return [form for form in self.forms if form.casefold() != self.word.casefold()]

    def reversed(self) -> "Accepted":
        return Accepted(self.translation, self.word, self.note, self.word_origin, self.origin)


def by_headword(accepted: list[Accepted], swap: bool) -> dict[str, list[Accepted]]:
    senses: dict[str, list[Accepted]] = {}
    for sense in map(Accepted.reversed, accepted) if swap else accepted:
        senses.setdefault(sense.word, []).append(sense)
    return senses


def writes_clicks(cells: Iterable[str]) -> bool:
    """Whether bars or slashes open words, and so are letters, as in the Khoekhoe "|gui"."""
    return any(map(_CLICK.fullmatch, cells))


def pair_up(
    source: str, target: str, place: str, clicks: Sequence[bool] = (False, False)
) -> list[tuple[str, str]]:
    """The pairs that two cells stand for. ``place`` names them in a refusal."""
    if not _MARK.search(source + target):
        return [(source, target)]
    sources, targets = alternatives(source, clicks[0]), alternatives(target, clicks[1])
    if "," in source and "," in target and any(" " in entry for entry in sources + targets):
        # A sentence and its translation, not two lists.
        return [(plain_text(source), plain_text(target))]
    if len(sources) * len(targets) > MAX_COLUMNS:
        raise InputError(
            f"{place}: the row makes over {MAX_COLUMNS:,} pairs. Check that the file is a "
            "dictionary, with one word and its translations a row."
        )
    return [(left, right) for left in sources for right in targets]


def by_line(file: Source, parse: Callable[[str], Iterable[Pair] | None], fault: str) -> list[Pair]:
    """``parse`` gives a line's pairs of cells, or None if the line has the ``fault``."""
    pairs: list[Pair] = []
    faulty: list[int] = []
    for number, line in enumerate(file.text.split("\n"), 1):
        if line.strip()[:1] in ("", "#"):
            continue
        if (found := parse(line)) is None:
            faulty.append(number)
        for source, target in found or ():
            pairs += pair_up(source, target, f"{file.name}, line {number}")
    if faulty:
        message = "%s: skipped %d lines %s (the first is line %d)"
        logger.warning(message, file.name, len(faulty), fault, faulty[0])
    return pairs


def alternatives(cell: str, clicks: bool = False) -> list[str]:
    """Split a cell into its entries, dropping remarks in brackets."""
    entries: list[str] = []
    for part in (_SPLIT_BESIDE_CLICKS if clicks else _SPLIT)(drop_remarks(plain_text(cell))):
        entry = " ".join(part.split())
        # "food/meal" is two entries; "km/h", "1/2" and "he/she managed" are one each.
        entries += entry.split("/") if not clicks and _SLASHED.fullmatch(entry) else [entry]
    return list(filter(None, entries)) or [cell]


def plain_text(cell: str) -> str:
    """Take out HTML. What it shows on separate lines stays so."""
    return _HTML.sub(_plain, cell).strip()


def _plain(markup: re.Match[str]) -> str:
    return "\n" if markup[1] else html.unescape(markup[2] or "")


def rejoined(parts: list[str], mark: str) -> list[str]:
    """Undo the splitting at a ``mark`` that stood inside brackets."""
    whole = mark.join(parts)
    if not _REMARK.search(whole):
        return parts
    blanked = whole
    for _ in range(2):
        blanked = _REMARK.sub(lambda remark: " " * len(remark[0]), blanked)
    joined, end = parts[:1], len(parts[0])
    for part in parts[1:]:
        if blanked[end] == mark:
            joined.append(part)
        else:
            joined[-1] += mark + part
        end += 1 + len(part)
    return joined


def drop_remarks(text: str) -> str:
    return _REMARK.sub("", _REMARK.sub("", text))  # One remark may hold another.
