"""Which of an ELAN file's tiers hold its words, morphemes and glosses.

Their names are free, so both the usual names and the tiers' shapes are asked.
"""

import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple
from xml.etree.ElementTree import Element

from isogloss.core.errors import InputError
from isogloss.formats.field.elan import Annotation, are_words, is_prose
from isogloss.formats.languages import same_language
from isogloss.text.lexicon import LanguagePair

_NAMES = {  # The first that fits counts, so that "morph-gls" is a gloss.
    "marks": r"\bauto\b",
    "other": r"\b(?:notes?|nt|comments?|cmt?|cf|hn|type|lit|title|punct|participant|variant\w*)\b",
    "reference": r"\b(?:ref|reference|segnum|id)\b",
    "translation": r"\b(?:ft\w?|f[en]|free|trans|tr|tl|phrase gls)\b|transl|tradu|bersetz",
    "pos": r"\b(?:ps|pos|msa|rx|cat)\b|part of speech|wortart",
    "gloss": r"\b(?:g[eln]|gls)\b|\bglos",
    "morphemes": r"\bmb\b|\bmor(?:ph|f)",
    "words": r"\b(?:words?|wd|wort|mots?|palabras?|tokens?)\b",
    "text": r"\b(?:tx|txt|text\w?|spch|speech|orth\w*|sentences?|phrase)\b"
    r"|transcri|utter|u(?:ss|ß)er",
}


class Tier(NamedTuple):
    name: str
    parent: str
    role: str
    constraint: str
    speaker: str
    language: str


def tiers_with_roles(
    root: Element,
    annotations: Mapping[str, Sequence[Annotation]],
    pair: LanguagePair,
    named: Mapping[str, str],
    name: str,
) -> dict[str, Tier]:
    """Glosses and translations in another language than that of ``pair`` get the role "other"."""
    types = {
        each.get("LINGUISTIC_TYPE_ID"): each.get("CONSTRAINTS", "")
        for each in root.iterfind("LINGUISTIC_TYPE")
    }
    tiers = {}
    for element in root.iterfind("TIER"):
        own, kind = element.get("TIER_ID", ""), element.get("LINGUISTIC_TYPE_REF", "")
        role = _named(own, named) or _by_name(own.partition("@")[0]) or _by_name(kind)
        is_overruled = role in named and not _named(own, named)
        language = element.get("LANG_REF") or "".join(re.findall(r"-gls-([\w-]+)", own)[:1])
        about = types.get(kind, ""), element.get("PARTICIPANT", ""), language
        tiers[own] = Tier(
            own, element.get("PARENT_REF", ""), "other" if is_overruled else role, *about
        )
    for role, wanted in named.items():
        if not any(each.role == role for each in tiers.values()):
            _refuse(f"there is no tier {wanted!r}", tiers, name)
    texts = {own: [each.text for each in annotations[own] if each.text] for own in tiers}
    for own in sorted(tiers, key=lambda own: _depth(own, tiers)):
        tiers[own] = tiers[own]._replace(role=_by_shape(tiers[own], tiers, texts, pair))
    if not any(each.role in ("text", "words") for each in tiers.values()):
        plain = [each for each in tiers.values() if not each.role and texts[each.name]]
        tops = [each for each in plain if each.parent not in {other.name for other in plain}]
        if not tops or len({each.speaker for each in tops}) < len(tops):
            _refuse(f"it is unclear what to read as {pair[0]}", tiers, name)
        tiers |= {each.name: each._replace(role="text") for each in tops}
    for own, each in tiers.items():
        if not each.role and each.parent in tiers and tiers[each.parent].role == "text":
            siblings = [o.role for o in tiers.values() if o.parent == each.parent]
            if "translation" not in siblings and siblings.count("") == 1:
                tiers[own] = each._replace(role="translation")
        is_foreign = each.language and not same_language(each.language, pair[1])
        if each.role in ("gloss", "translation") and is_foreign and not _named(own, named):
            tiers[own] = each._replace(role="other")
    return tiers


def _named(tier: str, named: Mapping[str, str]) -> str:
    for role, wanted in named.items():
        if fnmatchcase(tier.lower(), wanted.lower()) or wanted in (tier, tier.partition("@")[0]):
            return role
    return ""


def _by_name(name: str) -> str:
    words = re.sub(r"[\W_]+", " ", name.lower())
    return next((role for role, pattern in _NAMES.items() if re.search(pattern, words)), "")


def _depth(name: str, tiers: Mapping[str, Tier]) -> int:
    return 1 + _depth(tiers[name].parent, tiers) if name in tiers else 0


def _by_shape(
    tier: Tier, tiers: Mapping[str, Tier], texts: Mapping[str, list[str]], pair: LanguagePair
) -> str:
    above = tiers[tier.parent].role if tier.parent in tiers else None
    divides = tier.constraint not in ("", "Symbolic_Association")
    own = texts[tier.name]
    if above == "words":
        return tier.role if tier.role not in ("", "text") else "morphemes" if divides else "other"
    if above == "morphemes" and tiers[tier.parent].constraint != "Symbolic_Association":
        siblings = [each.role for each in tiers.values() if each.parent == tier.parent]
        is_only = "gloss" not in siblings and siblings.count("") == 1
        role = tier.role or "gloss" * is_only
        return role if role in ("gloss", "pos") else "other"
    is_named = tier.role == "words" and not any(map(is_prose, own))
    if tier.role in ("", "text", "words") and divides and own and (is_named or are_words(own)):
        return "words"
    if tier.role == "words" and not divides:
        return "text" if above is None else "other"
    if not tier.role and tier.language:
        is_own = same_language(tier.language, pair[0])
        return "text" if is_own else "translation" if same_language(tier.language, pair[1]) else ""
    return tier.role


def _refuse(problem: str, tiers: Mapping[str, Tier], name: str) -> None:
    raise InputError(
        f"{name}: {problem}. Its tiers are: {', '.join(tiers)}. "
        f'Name yours after the path, as in "{name}#text=NAME,translation=NAME,gloss=NAME".'
    )
