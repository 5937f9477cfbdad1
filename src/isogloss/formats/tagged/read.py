"""Annotated sentences, from a file or from memory, with their spans checked."""

import logging
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, compress, count, pairwise

from isogloss.core.errors import InputError
from isogloss.core.limits import MAX_TAGGED_LENGTH
from isogloss.formats.labelled.twins import joined_twins, warn_of_twins
from isogloss.formats.sources import Source
from isogloss.formats.tagged.columns import LAYOUT, read_words
from isogloss.formats.tagged.conllu import UNIVERSAL_TAGS
from isogloss.formats.tagged.schemes import BIO, PLAIN, SCHEMES, SPAN_TAG, are_spans, rewritten
from isogloss.formats.tagged.words import Words
from isogloss.store.files import FilePath

logger = logging.getLogger(__name__)

TaggedSource = FilePath | Source | Iterable[Sequence[tuple[str, str]]]


@dataclass(frozen=True)
class Tagged:
    """Spans are held in BIO, whichever ``scheme`` they were written in."""

    name: str
    tokens: list[list[str]]
    tags: list[list[str]]
    scheme: str
    first_places: dict[str, str]  # Of each tag, the earliest first.


def read_tagged(source: Source, *, scheme: str | None = None, strict: bool = True) -> Tagged:
    """Unless ``strict``, an impossible span is read as conlleval reads it, with a warning."""
    name, unit = source.name, "line" if source.path else "sentence"
    words = read_words(source) if source.path else _from_memory(source.content)
    where, lines = f"{name}, {unit}", words.lines
    bounds = [*pairwise(sorted({0, *compress(count(), words.opens), len(lines)}))]
    if not bounds:
        raise InputError(f"{name}: there is no tagged token. {LAYOUT}")
    for start, end in bounds:
        if end - start > MAX_TAGGED_LENGTH:
            raise InputError(
                f"{where} {lines[start]}: this sentence has {end - start:,} tokens, and the limit "
                f"is {MAX_TAGGED_LENGTH:,}. {LAYOUT}"
            )
    if source.path:
        words = words._replace(tags=joined_twins(words.tags, name, _is_standard))
    tokens, tags = (
        [cells[start:end] for start, end in bounds]
        for cells in (_composed(words.tokens), _composed(words.tags))
    )
    scheme = _scheme(tags, scheme, lines, where, strict)
    if scheme != PLAIN:
        tags = [rewritten(each, BIO) for each in tags]
    flat = [*chain(*tags)]
    first = dict(zip(reversed(flat), reversed(lines), strict=True))
    places = {tag: f"{where} {first[tag]}" for tag in dict.fromkeys(flat)}
    warn_of_twins(places, places.values())
    return Tagged(name, tokens, tags, scheme, places)


def _is_standard(tag: str) -> bool:
    """In other tag sets case can matter, as in Prague's "PZ" and "Pz"."""
    return tag in UNIVERSAL_TAGS or bool(SPAN_TAG.fullmatch(tag) and len(tag) > 4)


def _composed(cells: Sequence[str]) -> list[str]:
    forms = {cell: unicodedata.normalize("NFC", cell) for cell in set(cells)}
    return [*map(forms.__getitem__, cells)]


def _from_memory(source: Iterable[Sequence[tuple[str, str]]]) -> Words:
    rows: list[tuple] = []
    for number, pairs in enumerate(source if isinstance(source, Iterable) else (), 1):
        for place, pair in enumerate(pairs if isinstance(pairs, list | tuple) else [()]):
            two = isinstance(pair, list | tuple) and len(pair) == 2
            if not (two and all(isinstance(each, str) and each for each in pair)):
                raise InputError(f"tagged sentence {number} is not a list of (token, tag) strings")
            rows.append((number, place == 0, *pair))
    if not rows:
        raise InputError("give tagged sentences as a path, or as lists of (token, tag) pairs")
    return Words(*zip(*rows, strict=True))


def _scheme(
    tags: list[list[str]], given: str | None, lines: Sequence[int], where: str, strict: bool
) -> str:
    """Return the scheme that the fewest tags contradict, and refuse those that do."""
    names, flat = {scheme.lower(): scheme for scheme in SCHEMES}, [*chain(*tags)]
    if given and given.lower() not in names:
        raise InputError(f"there is no scheme {given!r}. Choose {', '.join(SCHEMES)}.")
    choices = [names[given.lower()]] if given else SCHEMES[1:] if are_spans({*flat}) else [PLAIN]
    if PLAIN in choices:
        return PLAIN
    for tag in dict.fromkeys(flat):
        if not SPAN_TAG.fullmatch(tag):
            raise InputError(
                f"{where} {lines[flat.index(tag)]}: the tag {tag!r:.40} is of no known scheme. "
                "Write spans in BIO (O, B-PER, I-PER), IOB1, BIOES, BILUO or BMES, or add "
                "--scheme plain if these are not spans."
            )
    faults = {}
    for scheme in choices:
        proper = chain.from_iterable(rewritten(each, scheme) for each in tags)
        faults[scheme] = [(at, tag) for at, tag in enumerate(proper) if tag != flat[at]]
        if not faults[scheme]:
            return scheme
    scheme = min(faults, key=lambda scheme: len(faults[scheme]))
    at, tag = faults[scheme][0]
    message = (
        f"{where} {lines[at]}: {flat[at]} makes an impossible span in {scheme}, which would have "
        f"{tag} here (such places in all: {len(faults[scheme]):,})"
    )
    if strict:
        raise InputError(f"{message}. Correct the tag or its neighbours.")
    logger.warning("%s. It is read as conlleval reads it.", message)
    return scheme
