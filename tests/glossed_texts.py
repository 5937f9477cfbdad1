"""A generated language with prefixes and suffixes, glossed and translated."""

import random
from itertools import product

_SYLLABLES = ["".join(each) for each in product("bdgmprsv", "aeiou")]
_draw = random.Random(0)
_NOUNS = "dog house tree river child stone bird canoe garden moon fish road"
_VERBS = "see carry follow paint call lift wash find"
NOUNS, VERBS = (
    {"".join(_draw.sample(_SYLLABLES, 2)): gloss for gloss in glosses.split()}
    for glosses in (_NOUNS, _VERBS)
)
FORMS = {gloss: form for form, gloss in (NOUNS | VERBS).items()}
PERSONS = ("ni", "1PL", "we"), ("wu", "3PL", "they")


def verb(gloss, person, negated):
    """The word, its morphemes, their glosses and its translation. ``ha-wu`` is said "hu"."""
    form, label, pronoun = PERSONS[person]
    word = ("hu" if negated and person else "ha" * negated + form) + FORMS[gloss]
    cut, glosses = f"{'ha-' * negated}{form}-{FORMS[gloss]}", f"{'NEG-' * negated}{label}-{gloss}"
    return word, cut, glosses, f"{pronoun} {'don’t ' * negated}{gloss}"


def noun(gloss, plural):
    form = FORMS[gloss]
    word, cut = form + "lek" * plural, form + "-lek" * plural
    return word, cut, gloss + "-PL" * plural, f"the {gloss}{'s' * plural}"


def sentences(count, seed=1, without=()):
    """Lines of text, morphemes, glosses and translation. No word of ``without`` is in them."""
    draw, found = random.Random(seed), []
    while len(found) < count:
        words = [
            verb(draw.choice([*VERBS.values()]), draw.randrange(2), draw.random() < 0.3),
            *(noun(draw.choice([*NOUNS.values()]), draw.random() < 0.4) for _ in range(2)),
        ]
        # "ta" is "near" before a singular, and "among" before a plural.
        meaning = "among" if words[2][0].endswith("lek") else "near"
        words.insert(2, ("ta", "ta", meaning, meaning))
        if not any(each[0] in without for each in words):
            found.append([" ".join(line) for line in zip(*words, strict=True)])
    return found


def as_sfm(rows, markers=("t", "m", "g", "l")):
    lines = (zip(markers, row, strict=True) for row in rows)
    return "\n".join("".join(f"\\{m} {text}\n" for m, text in own if m) for own in lines)
