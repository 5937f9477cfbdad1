"""The verb `induce`."""

from dataclasses import replace
from typing import TYPE_CHECKING

from isogloss.core.errors import InputError
from isogloss.space.space import Space
from isogloss.store.files import FilePath
from isogloss.tasks.induce import categories
from isogloss.tasks.induce.entry import KINDS, Entry, check_out, write_entries
from isogloss.tasks.induce.lexemes import Lexemes
from isogloss.tasks.induce.rows import Writer, term_entries
from isogloss.text.lexicon import LanguagePair

if TYPE_CHECKING:
    from isogloss.tasks.tag.tagger import Tagger


def induce(
    space: Space,
    source: str,
    target: str,
    *,
    out: FilePath | None = None,
    k: int = 5,
    min_count: int = 0,
    limit: int | None = None,
    kind: str | None = None,
    tagger: "Tagger | FilePath | None" = None,
    device: str = "cpu",
) -> list[Entry]:
    """Return entries with ``k`` translations for what the dictionary lacks, or for one ``kind``.

    New lexemes come first, then terms, new forms of listed headwords and names, each the surest
    first. A ``min_count`` of 1 also lists the words seen once. Tokens without a letter are left
    out. A ``tagger`` gives parts of speech in place of the lexicon. The entries are also written
    to ``out``, if given.
    """
    if out:
        check_out(out)
    for name, value in (("k", k), ("--limit", limit)):
        if value is not None and value < 1:
            raise InputError(f"{name} must be at least 1, not {value}")
    if kind not in (None, *KINDS):
        raise InputError(f"there is no kind {kind!r}. Choose {', '.join(KINDS)}.")
    if source == target:
        raise InputError(f"name two different languages, not {source} twice")
    pair, model = (source, target), _opened(tagger, space, source)
    lexemes = Lexemes(space, pair, min_count, k, device)
    entries = entries_of(space, pair, lexemes, k, min_count)
    entries = [each for each in entries if kind in (None, each.kind)][:limit]
    entries = with_categories(entries, space, pair, model)
    if out:
        write_entries(entries, pair, out)
    return entries


def entries_of(
    space: Space, pair: LanguagePair, lexemes: Lexemes, k: int, min_count: int
) -> list[Entry]:
    entries = map(Writer(space, pair, lexemes, k).entry, lexemes)
    return sorted([*entries, *term_entries(space, pair, lexemes, min_count)], key=_order)


def _order(entry: Entry) -> tuple[float, ...]:
    weight = entry.count or 1 if " " in entry.word else 1  # A term's score is only a share.
    return KINDS.index(entry.kind), -(entry.confidence or 0), -weight * entry.score


def _opened(tagger: "Tagger | FilePath | None", space: Space, language: str) -> "Tagger | None":
    if tagger is None:
        return None
    from isogloss.tasks.tag.tagger import Tagger, load_tagger  # It loads Numba.

    model = tagger if isinstance(tagger, Tagger) else load_tagger(tagger)
    categories.check_tagger(model, space, language)
    return model


def with_categories(
    entries: list[Entry], space: Space, pair: LanguagePair, tagger: "Tagger | None"
) -> list[Entry]:
    new = [each for each in entries if each.kind == "lexeme"]
    if tagger:
        found = categories.tagged(tagger, space, pair[0], new)
    elif learned := categories.Categories.learn(space, pair, categories.lessons(space, pair)):
        found = learned.of([(each.word, each.translation) for each in new])
    else:
        return entries
    named = (replace(each, part_of_speech=name) for each, name in zip(new, found, strict=True))
    return [*named, *entries[len(new) :]]
