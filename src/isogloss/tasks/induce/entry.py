"""A proposed entry, and the files that hold such entries."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from isogloss.formats.dictionaries.entries import Accepted
from isogloss.formats.dictionaries.write import check_lexicon, lexicon_kind, save_lexicon
from isogloss.formats.tables.write import check_table, write_rows
from isogloss.store.files import FilePath
from isogloss.text.lexicon import LanguagePair

Kind = Literal["lexeme", "term", "form", "name"]
KINDS: tuple[Kind, ...] = get_args(Kind)

_TITLES = "confidence", "score", "count", "alternatives", "why", "kind", "part of speech", "forms"
_FORMS_WRITTEN = 60


class Form(NamedTuple):
    word: str
    tokens: int | None


@dataclass(frozen=True)
class Entry:
    """``word`` is the headword, which the text may lack, and ``count`` is that of all ``forms``.

    An entry of the kind "form" has new forms of a headword that is listed. ``count`` and
    ``confidence`` are None where the space does not know them.
    """

    word: str
    count: int | None
    translation: str
    confidence: float | None
    score: float
    alternatives: tuple[str, ...]
    evidence: tuple[str, ...] = ()
    kind: Kind = "lexeme"
    forms: tuple[Form, ...] = ()
    part_of_speech: str = ""


def check_out(out: FilePath) -> None:
    if lexicon_kind(out):
        check_lexicon(out)
    else:
        check_table(out, [None, None, *_TITLES], "a list of proposed entries")


def written(entries: list[Entry], out: FilePath) -> list[Entry]:
    """A lexicon gets no entry for a headword that is listed already."""
    return [each for each in entries if each.kind != "form"] if lexicon_kind(out) else entries


def write_entries(entries: list[Entry], pair: LanguagePair, out: FilePath) -> None:
    if lexicon_kind(out):
        save_lexicon(list(map(_as_sense, written(entries, out))), pair, out)
    else:
        write_rows(as_table(entries, *pair), out)


def _as_sense(entry: Entry) -> Accepted:
    chance = "" if entry.confidence is None else f", with a confidence of {entry.confidence:.0%}"
    forms = tuple(each.word for each in entry.forms[:_FORMS_WRITTEN])
    note, category = f"A guess of isogloss{chance}", entry.part_of_speech
    return Accepted(entry.word, entry.translation, note, part_of_speech=category, forms=forms)


def as_table(entries: list[Entry], source: str, target: str) -> list[list[object]]:
    rows: list[list[object]] = [[source, target, *_TITLES]]
    for each in entries:
        figures = each.confidence and round(each.confidence, 3), round(each.score, 3), each.count
        lists = map(", ".join, (each.alternatives, each.evidence))
        forms = [f"{w} ({n})" if n else w for w, n in each.forms[:_FORMS_WRITTEN]]
        grammar = each.kind, each.part_of_speech, ", ".join(forms)
        rows.append([each.word, each.translation, *figures, *lists, *grammar])
    return rows
