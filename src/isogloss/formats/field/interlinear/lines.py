"""Aligned lines of morphemes and glosses, to words and back.

A line of marks repeats each of our guesses with its confidence, as in ``go-PST?93%``. So a gloss
that a person has since changed is known to be theirs.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from isogloss.text.interlinear import BLANK, Morph, Parse, Word, edges, with_kinds

SIGNS = "-="
NO_MARK = "_"

_JOINT = re.compile(r"(?<=[^-=])([-=])(?=[^-=])")
_ITEM = re.compile(r"\S+")
_MARK = re.compile(r"(.*)\?(?:(\d{1,3})%)?").fullmatch
_INSIDE = re.compile(r"[-=\s]+")


class Lines(NamedTuple):
    """As they are written, so that their columns can be seen."""

    text: str
    morphemes: str = ""
    gloss: str = ""
    pos: str = ""
    marks: str = ""


def read_lines(lines: Lines) -> tuple[list[Word], str]:
    """Return the words, and what is wrong with the lines if anything is."""
    words = list(map(Word, lines.text.split()))
    forms, glosses = _by_word(lines.morphemes, lines, words), _by_word(lines.gloss, lines, words)
    categories = _by_word(lines.pos, lines, words) or [""] * len(words)
    fault = ""
    for name, line, found in ("morpheme", lines.morphemes, forms), ("gloss", lines.gloss, glosses):
        if found is None:
            counts = len(words), len(_joined(line.split(), line.split()))
            fault = f"the text line has {counts[0]} items, and the {name} line {counts[1]}"
            if glosses is None and forms is not None and any(forms):
                counts = len(lines.morphemes.split()), len(line.split())
                fault = f"the morpheme line has {counts[0]} items, and the gloss line {counts[1]}"
    blank, marks = [""] * len(words), lines.marks.split()
    for at, (form, gloss) in enumerate(zip(forms or blank, glosses or blank, strict=True)):
        if words[at].is_punctuation:
            words[at] = Word(words[at].text, Parse((Morph(form, gloss),)) if gloss else None)
            continue
        parse, fits = parse_of(form, gloss, categories[at])
        if not (fits or fault):
            fault = f"{form!r} has not as many morphemes as {gloss!r} has glosses"
        own = marks[at : at + 1] if len(marks) == len(words) else marks
        words[at] = marked(words[at].text, parse, own)
    return words, fault


def parse_of(form: str, gloss: str, category: str = "") -> tuple[Parse | None, bool]:
    """Read one word's items. If its forms do not fit its glosses, they are left out."""
    forms, glosses, categories = (_parts(each) for each in (form, gloss, category))
    if not (any(forms) or any(glosses)):
        return None, True
    fits = len(forms) == len(glosses) or not (any(forms) and any(glosses))
    signs = _JOINT.findall(gloss if any(glosses) else form)
    blank = [""] * (len(signs) + 1)
    forms, glosses = forms if fits and any(forms) else blank, glosses if any(glosses) else blank
    by_morph = categories if len(categories) == len(blank) else blank
    morphs = [Morph(f, g, "stem", c) for f, g, c in zip(forms, glosses, by_morph, strict=True)]
    whole = categories[0] if len(categories) == 1 else ""
    return Parse(with_kinds(morphs, signs), "", whole), fits


def _parts(item: str) -> list[str]:
    return ["" if part == BLANK else part for part in _JOINT.split(item)[::2]]


def marked(text: str, parse: Parse | None, marks: Sequence[str]) -> Word:
    """The word is our guess if one of the ``marks`` repeats its gloss."""
    for found in filter(None, map(_MARK, marks)):
        if found[1] == (gloss_item(parse) if parse else BLANK):
            return Word(text, parse, True, True, int(found[2]) / 100 if found[2] else None)
    return Word(text, parse)


def mark(word: Word) -> str:
    if not (word.by_us and word.parse):
        return NO_MARK
    return f"{gloss_item(word.parse)}?" + (
        "" if word.confidence is None else f"{word.confidence:.0%}"
    )


@lru_cache(1 << 14)
def gloss_item(parse: Parse) -> str:
    return parse.joined([_item(each.gloss) for each in parse.morphs])


def _item(text: str) -> str:
    return _INSIDE.sub(".", text.strip(SIGNS + " ")) or BLANK


def written_lines(words: Sequence[Word]) -> Lines:
    """One item in each line for each word. A line with nothing to say is empty."""
    text, forms, glosses, categories = (
        list(each) for each in zip(*(_items(Word(*each[:3])) for each in words), strict=True)
    )
    parses = [each.parse for each in words if each.parse and not each.is_punctuation]
    has_forms = any(len(each.morphs) > 1 and each.forms for each in parses) or any(
        each.parse and each.parse.forms and not each.by_us for each in words
    )
    has_categories = any(p.part_of_speech or p.morphs[0].part_of_speech for p in parses)
    marks = " ".join(map(mark, words)) if any(each.by_us for each in words) else ""
    lines = forms * has_forms, glosses, categories * has_categories
    return Lines(" ".join(text), *map(" ".join, lines), marks)  # type: ignore[call-arg]


@lru_cache(1 << 14)
def _items(word: Word) -> tuple[str, str, str, str]:
    text, parse = "_".join(word.text.split()), word.parse
    if word.is_punctuation:
        own = parse.morphs[0] if parse else Morph("", "")
        return text, own.text or text, own.gloss or text, text
    if not parse:
        return text, _item(edges(text)[1]), BLANK, BLANK
    form = parse.joined([_item(each.text) if each.text else "∅" for each in parse.morphs])
    by_morph = [each.part_of_speech for each in parse.morphs]
    category = _item(parse.part_of_speech)
    if any(by_morph) and not (parse.part_of_speech and len(by_morph) == 1):
        category = parse.joined(list(map(_item, by_morph)))
    is_odd = word.approved and len(parse.morphs) == 1 and parse.gloss.strip(SIGNS) != parse.gloss
    gloss = ".".join(parse.gloss.split()) if is_odd else gloss_item(parse)
    return text, form if parse.forms else BLANK, gloss, category


def _by_word(line: str, lines: Lines, words: list[Word]) -> list[str] | None:
    """Each word's item, or None if the line does not fit.

    Toolbox sets morphemes apart, leaves out punctuation, and shows only by columns where a
    compound ends.
    """
    items, guide = line.split(), lines.morphemes.split()
    if not items:
        return [""] * len(words)
    guide = guide if len(guide) == len(items) else items
    plain = [at for at, each in enumerate(words) if not each.is_punctuation]
    joined = _joined(items, guide)
    is_apart = any(len(each) > 1 and (each[0] in SIGNS or each[-1] in SIGNS) for each in guide)
    for found in joined, *([] if is_apart and guide is not items else [items]):
        if len(found) == len(words):
            return found
        if len(found) == len(plain) and not any(map(_is_punctuation, found)):
            by_place = dict(zip(plain, found, strict=True))
            return [by_place.get(at, "") for at in range(len(words))]
    is_guided = guide is not items or line is lines.morphemes or not lines.morphemes.strip()
    return _by_columns(line, lines.text) if is_guided else None


def _is_punctuation(item: str) -> bool:
    return BLANK not in item and Word(item).is_punctuation


def _joined(items: list[str], guide: list[str]) -> list[str]:
    """Join ``dog -s``, ``un- do`` and ``dog - s``. The ``guide`` has hyphens for ``items``."""
    words: list[str] = []
    before = ""
    for item, shown in zip(items, guide, strict=True):
        sign = shown[0] if shown[0] in SIGNS else before
        if words and sign:
            words[-1] += sign + bare if (bare := item.strip(SIGNS)) else ""
        else:
            words.append(item.rstrip(SIGNS) or item)
        before = shown[-1] if shown[-1] in SIGNS else ""
    return words


def _by_columns(line: str, text: str) -> list[str] | None:
    """Toolbox counts its columns in bytes, and other editors in letters."""
    for width in (lambda before: len(before.encode()), len) if "  " in text else ():
        starts = [width(text[: each.start()]) for each in _ITEM.finditer(text)]
        items = {width(line[: each.start()]): each[0] for each in _ITEM.finditer(line)}
        if items.keys() >= set(starts) and min(items) == starts[0]:
            words: list[list[str]] = []
            for start, item in items.items():
                words += [[]] * (start in starts)
                words[-1].append(item)
            return ["-".join(_joined(each, each)) for each in words]
    return None
