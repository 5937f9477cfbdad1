"""New dictionary entries for the corpus words that the dictionary lacks."""

from dataclasses import dataclass

from isogloss.core.errors import InputError
from isogloss.formats.tables.write import check_table, write_rows
from isogloss.space.space import Space
from isogloss.store.files import FilePath
from isogloss.text.lexicon import lexicon_between

_TITLES = "confidence", "score", "count", "alternatives", "why"


@dataclass(frozen=True)
class Entry:
    """``count`` and ``confidence`` are None where the space does not know them."""

    word: str
    count: int | None
    translation: str
    confidence: float | None
    score: float
    alternatives: tuple[str, ...]
    evidence: tuple[str, ...] = ()


def induce(
    space: Space,
    source: str,
    target: str,
    *,
    out: FilePath | None = None,
    k: int = 5,
    min_count: int = 0,
    limit: int | None = None,
    device: str = "cpu",
) -> list[Entry]:
    """Return an entry with ``k`` translations for each unlisted word, the surest first.

    A ``min_count`` of 1 also lists the words seen once. Tokens without a letter are left out.
    The entries are also written to ``out``, if given.
    """
    if out:
        check_table(out, [None, None, *_TITLES], "a list of proposed entries")
    if limit is not None and limit < 1:
        raise InputError(f"--limit must be at least 1, not {limit}")
    if source == target:
        raise InputError(f"name two different languages, not {source} twice")
    listed = set(lexicon_between(space.lexicons, source, target).entries.sources)
    wanted = {
        word: count
        for word, count in space.words(source, min_count).items()
        if word not in listed and any(map(str.isalpha, word)) and count != 0
    }
    lists = space.translate_all(wanted, source, target, k, vectors_only=True, device=device)
    entries = []
    for (word, count), found in zip(wanted.items(), lists, strict=True):
        if found:
            best, others = found[0], tuple(each.word for each in found[1:])
            figures = best.confidence, best.score or 0
            entries.append(Entry(word, count, best.word, *figures, others, best.evidence))
    entries = sorted(entries, key=lambda entry: (-(entry.confidence or 0), -entry.score))[:limit]
    if out:
        write_rows(as_table(entries, source, target), out)
    return entries


def as_table(entries: list[Entry], source: str, target: str) -> list[list[object]]:
    rows: list[list[object]] = [[source, target, *_TITLES]]
    for each in entries:
        figures = each.confidence and round(each.confidence, 3), round(each.score, 3), each.count
        lists = map(", ".join, (each.alternatives, each.evidence))
        rows.append([each.word, each.translation, *figures, *lists])
    return rows
