"""Mapping languages into one space: each is aligned with the hub, which they all share."""

import logging
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from isogloss.alignment.methods import ALIGNERS, DEFAULT_ALIGNER, align_arrays
from isogloss.core.errors import InputError
from isogloss.space.language import Language
from isogloss.text.lexicon import LanguagePair, Lexicon, lexicon_between

logger = logging.getLogger(__name__)

MAPPING = {"aligner": DEFAULT_ALIGNER, "hub": None, "device": "cpu"}
"""The settings of a method that ends with a map."""


def choose_hub(
    codes: Collection[str], linked: Collection[LanguagePair], method: str, hub: str | None = None
) -> str:
    """Return the hub, and refuse dictionaries that would leave a language without a map.

    The default is the language in most dictionaries; of equals, a target, and then the last.
    """
    if hub is None:
        hub = max(
            reversed(list(codes)),
            key=lambda code: (sum(code in p for p in linked), sum(code == p[1] for p in linked)),
        )
    if hub not in codes:
        raise InputError(f"--hub names {hub!r}, but the languages are {', '.join(codes)}.")
    for code in codes if ALIGNERS[method].pairs == "dictionary" else ():
        if code != hub and (code, hub) not in linked and (hub, code) not in linked:
            raise InputError(
                f"{method} needs a dictionary between {code} and {hub}. Add --dictionary "
                f"{code}:{hub}=PATH, or use vecmap-identical or vecmap-unsupervised."
            )
    return hub


def seed_pairs(
    method: str,
    pair: LanguagePair,
    source_index: Mapping[str, int],
    target_index: Mapping[str, int],
    lexicons: Mapping[LanguagePair, Lexicon],
) -> np.ndarray | None:
    """Return the pairs of rows from which a method starts."""
    kind = ALIGNERS[method].pairs
    if kind == "none":
        return None
    spellings = list(source_index)
    lexicon = Lexicon(spellings, spellings)
    if kind == "dictionary":
        lexicon = lexicon_between(lexicons, *pair)
    pairs = lexicon.rows(source_index, target_index)
    if not len(pairs):
        what = "is in the dictionary" if kind == "dictionary" else "is spelled alike"
        raise InputError(
            f"{method} has no usable pair: no pair of {pair[0]} and {pair[1]} words {what}. "
            "Use a dictionary of their words with vecmap, or use vecmap-unsupervised."
        )
    return pairs


def align_languages(
    languages: Mapping[str, Language],
    lexicons: Mapping[LanguagePair, Lexicon],
    method: str,
    hub: str | None = None,
    **options: Any,
) -> tuple[dict[str, Language], dict[str, Any]]:
    """Return the languages in one space, sub-words and all, and notes for its metadata."""
    hub = choose_hub(languages, lexicons, method, hub)
    target = languages[hub]
    seeds = {
        code: seed_pairs(method, (code, hub), each.index, target.index, lexicons)
        for code, each in languages.items()
        if code != hub
    }
    if lexicons and ALIGNERS[method].pairs != "dictionary":
        logger.warning("%s does not learn from the dictionary, which is only saved", method)
    aligned, notes = dict(languages), {}
    for code, pairs in seeds.items():
        found = align_arrays(
            languages[code].vectors,
            target.vectors,
            pairs,
            method=method,
            fixed_target=len(seeds) > 1,
            **options,
        )
        logger.info("Aligned %s with %s by %s: %s", code, hub, method, _summary(found.notes))
        aligned[code], notes[code] = languages[code].transformed(found.source), found.notes
    aligned[hub] = target.transformed(found.target)
    return aligned, {"hub": hub, "alignment": notes}


def _summary(notes: dict[str, Any]) -> str:
    return ", ".join(
        f"{name} {value:.4g}" if isinstance(value, float) else f"{name} {value}"
        for name, value in notes.items()
    )
