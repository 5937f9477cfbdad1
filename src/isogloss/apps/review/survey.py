"""A project's files taken together: which language each has, and what goes with what."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import sqrt
from pathlib import Path
from typing import Any

from msgspec.structs import asdict, replace

from isogloss.apps.review.examining import LONGEST_ENTRY, Seen, examine
from isogloss.apps.review.files import SIDES, TABLES, TEXTS, File, Files, Reading
from isogloss.formats.field.paratext import is_settings
from isogloss.formats.languages import same_language, shown_name
from isogloss.text.lexicon import LanguagePair

# The commonest words of the languages in which glosses are usually written.
_COMMONEST = {
    "en": "the and to of in a that is he it for with you was",
    "fr": "de la le et les à il des que en un qui est pas",
    "es": "de la que el y en a los se no un por con las",
    "pt": "de a o que e do da em os não para um se com",
    "de": "und der die das zu in den nicht er sie ist ein mit ich",
    "id": "dan yang di itu dengan untuk tidak dari ini akan ke dalam pada ada",
    "ru": "и в не на что он с я а как к его по но",
    "sw": "na ya wa kwa ni katika za la kama hiyo cha kuwa lakini",
    "ar": "في من على أن إلى ما لا هذا الذي كان مع عن كل هو",
    "hi": "के है में की और से को का ने कि पर नहीं एक भी",
}
# A list of words has few of those.
_BASIC_ENGLISH = """water fire dog house man woman child eat drink go come see big small good bad
two three head eye hand tree fish sun moon night day mother father name say give sleep stone"""
_TOP = 50
_FEWEST_MARKS, _MARKED_SHARE = 3, 0.12  # Of those words among a text's commonest, and its tokens.
_SAME_LANGUAGE = 0.2  # The share of their commonest words that two texts have in common.
_ENOUGH = 200  # Words, from which a file can be told not to be in a language.
_FEW_FOUND, _UNLIKE = 0.1, 0.6  # Its share that the text has, and the likeness of their letters.


@dataclass
class _Item:
    file: File
    seen: Seen
    side: int | None = None  # As its words show, if it has one language.
    doubt: str = ""

    @property
    def reading(self) -> Reading:
        return self.file.reading

    def guess(self, **changes: Any) -> None:
        if self.reading.is_guessed:
            self.file = self.file._replace(reading=replace(self.reading, **changes))

    @property
    def own_side(self) -> int | None:
        """The language that it is used for, if it is used for one."""
        sides = (at for at in (0, 1) if self.reading.role in (SIDES[at], TEXTS[at]))
        return next(sides, None)


class Survey:
    """Examines each file once for each way of reading it."""

    def __init__(self, files: Files) -> None:
        self._files, self._seen = files, dict[object, Seen]()

    def settle(self, pair: LanguagePair) -> list[dict[str, Any]]:
        """Store a guess for each file that no person has spoken for, and describe them all."""
        items = [self._item(each, pair) for each in self._files.all()]
        with_books = {each.file.path.parent for each in items if each.seen.is_scripture}
        for at, each in enumerate(items):  # Version 1 read only the books in a folder of books.
            is_stray = each.file.path.parent in with_books and not each.seen.is_scripture
            if is_stray and not self._files.has_reading(each.file.key):
                items[at] = self._item(each.file._replace(reading=Reading(is_guessed=True)), pair)
        for each in items:
            role = "unused" if each.seen.problem else each.seen.role
            each.guess(role=role, encoding=each.seen.encoding)
        companions = _companions(items, with_books)
        for each in companions:
            each.file = each.file._replace(reading=Reading(is_guessed=True))
        used = [each for each in items if each.seen.words and each.reading.role != "unused"]
        _tell_languages([each for each in used if len(each.seen.words) == 1], pair)
        _order_columns(used, pair)
        _find_translations([each for each in used if each.own_side is not None])
        _doubt_others(used, pair)
        earlier = _superseded(used)
        self._files.read_as({each.file.key: each.reading for each in items})
        for each in earlier:
            self._files.remove(each.file.key, keep_copy=True)
        return [_described(each, each in companions) for each in items if each not in earlier]

    def _item(self, file: File, pair: LanguagePair) -> _Item:
        reading = file.reading
        how = reading.encoding if reading.is_guessed else replace(reading, reversed=False)
        if (key := (file.key, file.checksum, how, pair)) not in self._seen:
            self._seen[key] = examine(file, pair)
        return _Item(file, self._seen[key])


def _described(item: _Item, is_companion: bool) -> dict[str, Any]:
    file, seen = item.file, item.seen
    shown = "format", "is_scripture", "count", "sample", "examples", "problem"
    return {name: getattr(seen, name) for name in shown} | {
        "key": file.key,
        "name": file.path.name,
        "size": file.path.stat().st_size,
        "fingerprint": file.fingerprint,
        "reading": asdict(file.reading),
        "read_as": seen.role,
        "tiers": list(seen.tiers.items()),
        "spellings": list(seen.spellings.items()),
        "doubt": item.doubt,
        "is_companion": is_companion,
    }


def _companions(items: list[_Item], with_books: set[Path]) -> list[_Item]:
    """The settings, styles and notes that lie beside the books of a Paratext project."""
    homes = with_books & {each.file.path.parent for each in items if is_settings(each.file.path)}
    return [
        each
        for each in items
        if each.reading.is_guessed
        and not each.seen.is_scripture
        and (each.file.path.parent in homes or each.file.path.suffix.lower() == ".vrs")
    ]


def _top(words: Counter[str]) -> set[str]:
    return {word for word, _ in words.most_common(_TOP)}


def _commonest(code: str) -> set[str]:
    return next(
        (set(own.split()) for c, own in _COMMONEST.items() if same_language(c, code)), set()
    )


def _marked(words: Counter[str], marks: set[str]) -> int:
    """How many of a language's commonest words a text uses as that language does."""
    found = marks & _top(words)
    is_like = sum(words[each] for each in found) >= _MARKED_SHARE * words.total()
    return len(found) if is_like and len(found) >= _FEWEST_MARKS else 0


def _tell_languages(texts: list[_Item], pair: LanguagePair) -> None:
    """Where neither language is a known one, a text goes with the first that it resembles."""
    marks = [_commonest(code) for code in pair]
    scores = [[_marked(each.seen.words[0], own) for own in marks] for each in texts]
    best = [max(own) for own in zip(*scores, strict=True)]
    for each, found in zip(texts, scores, strict=True):
        side = found.index(max(found))
        if found[side] and 2 * found[side] > best[side]:  # A related language has some too.
            each.side = side
        elif any(marks) and not all(marks) and each.seen.words[0].total() >= _ENOUGH:
            each.side = marks.index(set())
    known = sorted(texts, key=lambda each: each.reading.is_guessed and each.side is None)
    for at, each in enumerate(known):
        if each.reading.is_guessed:
            alike = (other.own_side for other in known[:at] if _are_alike(each, other))
            unlike = int(not marks[1] and any(other.own_side == 0 for other in known[:at]))
            each.guess(role=TEXTS[(next(alike, unlike) if each.side is None else each.side) or 0])
        elif each.side not in (None, each.own_side):
            each.doubt = _looks_like(pair[each.side or 0], each.seen.words[0])


def _looks_like(code: str, words: Counter[str], what: str = "This") -> str:
    commonest = ", ".join(word for word, _ in words.most_common(3))
    return f"{what} looks like {shown_name(code)}: its commonest words are {commonest}."


def _are_alike(one: _Item, other: _Item) -> bool:
    return len(_top(one.seen.words[0]) & _top(other.seen.words[0])) >= _SAME_LANGUAGE * _TOP


def _vocabulary(items: Iterable[_Item], side: int) -> Counter[str]:
    found = Counter[str]()
    for each in items:
        if side == (each.own_side if each.side is None else each.side):
            found.update(each.seen.words[0])
        elif each.reading.role in ("both_sides", "glossed"):
            found.update(each.seen.words[side ^ each.reading.reversed])
    return found


def _order_columns(items: list[_Item], pair: LanguagePair) -> None:
    """A file that names its languages is read by those names, and so is never reversed."""
    basic = [set(_BASIC_ENGLISH.split() if same_language(code, "en") else ()) for code in pair]
    for role in TABLES[::-1]:
        texts = [each for each in items if each.reading.role != role]
        known = [{*_vocabulary(texts, at), *_commonest(pair[at]), *basic[at]} for at in (0, 1)]
        for each in (each for each in items if each.reading.role == role):
            fits = [
                sum(len(known[at] & each.seen.words[at ^ swap].keys()) for at in (0, 1))
                for swap in (0, 1)
            ]
            each.guess(reversed=fits[1] > 2 * fits[0] and not each.seen.tiers)
            if fits[not each.reading.reversed] > 2 * fits[each.reading.reversed] + 2:
                words = each.seen.words[each.reading.reversed]
                each.doubt = _looks_like(pair[1], words, f"What is read as {shown_name(pair[0])}")
            elif role == "both_sides" and each.seen.words_per_row < LONGEST_ENTRY / 2:
                each.doubt = "These are single words, as a dictionary has, and not sentences."


def _find_translations(texts: list[_Item]) -> None:
    """Scripture goes with scripture, and another text with one that has as many lines."""
    for each in texts:
        others = (other for other in texts if other.own_side != each.own_side)
        open_to_it = (e.seen for e in others if e.reading.is_guessed or e.reading.role in SIDES)
        if any(_go_together(each.seen, other) for other in open_to_it):
            each.guess(role=SIDES[each.own_side or 0])


def _go_together(one: Seen, other: Seen) -> bool:
    if one.is_scripture or other.is_scripture:
        return one.is_scripture and other.is_scripture
    return one.count == other.count > 1


def _doubt_others(items: list[_Item], pair: LanguagePair) -> None:
    """A dictionary of stems has few words of a text either, but it is spelled as the text is."""
    texts = _vocabulary((each for each in items if each.own_side == 0), 0)
    for each in (each for each in items if each.own_side is None and not each.doubt):
        is_dictionary = each.reading.role == "dictionary"
        text = texts or (_vocabulary(items, 0) if is_dictionary else texts)
        own = each.seen.words[each.reading.reversed]
        if min(len(own), len(text)) < _ENOUGH:
            continue
        found = len(own.keys() & text.keys())
        if found < _FEW_FOUND * min(len(own), len(text)) and _likeness(own, text) < _UNLIKE:
            each.guess(role="unused")
            each.doubt = (
                f"This does not look like {shown_name(pair[0])}: your texts have {found:,} of "
                f"{len(own):,} of its words, and are spelled otherwise."
            )


def _likeness(*vocabularies: Iterable[str]) -> float:
    """The cosine of the counts of their pairs of letters."""
    one, other = (
        Counter(f" {word} "[at : at + 2] for word in words for at in range(len(word) + 1))
        for words in vocabularies
    )
    sizes = (sum(count * count for count in each.values()) for each in (one, other))
    return sum(count * other[key] for key, count in one.items()) / sqrt(next(sizes) * next(sizes))


def _superseded(items: Sequence[_Item]) -> list[_Item]:
    """A file takes the place of an earlier one with its name, in the same use."""
    newest: dict[object, _Item] = {}
    for each in sorted(items, key=lambda each: each.file.path.stat().st_mtime_ns):
        newest[each.file.path.name, each.reading.role] = each
    return [
        each
        for each in items
        if (own := newest[each.file.path.name, each.reading.role]) is not each
        and each.reading.role != "unused"
        and _are_alike(each, own) | (each.seen.words == own.seen.words)
    ]
