"""Joint_Align (Wang et al. 2020): two steps on a `joint` model, neither of which trains."""

import logging
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from isogloss.alignment.methods import ALIGNERS, align_arrays, checked_options
from isogloss.errors import InputError
from isogloss.methods.hub import choose_hub
from isogloss.methods.joint import members, train_on_mixture
from isogloss.methods.run import Outcome, Run
from isogloss.space.language import Language
from isogloss.text.lexicon import LanguagePair, Lexicon, lexicon_between

logger = logging.getLogger(__name__)


def train_joint_align(run: Run) -> Outcome:
    settings, aligner = run.settings, run.settings["aligner"]
    check_settings(run.texts, settings)
    tokens = {code: len(text.corpus.tokens) for code, text in run.texts.items()}
    if settings["refinement"]:  # Refuses before the long work.
        target = choose_hub(run.texts, run.lexicons, aligner, settings["hub"])
        _unshared(_allocated(_untrained(run), tokens, settings), run.lexicons, aligner, target)
    joint = train_on_mixture(run)
    done = after_training(joint.languages, tokens, run.lexicons, settings, run.options.seed)
    return Outcome(done.languages, joint.notes | done.notes)


def after_training(
    languages: dict[str, Language],
    tokens: Mapping[str, int],
    lexicons: Mapping[LanguagePair, Lexicon],
    settings: Mapping[str, Any],
    seed: int,
) -> Outcome:
    """Take those of the two steps that are switched on."""
    languages, aligner = _allocated(languages, tokens, settings), settings["aligner"]
    if not settings["refinement"]:
        return Outcome(languages, {})
    target = choose_hub(languages, lexicons, aligner, settings["hub"])
    return Outcome(
        *refine(languages, lexicons, aligner, target, seed=seed, device=settings["device"])
    )


def _allocated(
    languages: dict[str, Language], tokens: Mapping[str, int], settings: Mapping[str, Any]
) -> dict[str, Language]:
    gamma = settings["gamma"]
    return reallocate(languages, tokens, gamma) if settings["reallocation"] else languages


def _untrained(run: Run) -> dict[str, Language]:
    """Return the words and counts that training will give, with vectors of no dimensions."""
    languages = {}
    for code, ids in members(run).items():
        corpus, vectors = run.texts[code].corpus, np.zeros((len(ids), 0), np.float32)
        languages[code] = Language(corpus.spell(ids), vectors, counts=corpus.counts[ids])
    return languages


def check_settings(codes: Collection[str], settings: Mapping[str, Any]) -> None:
    gamma, aligner = settings["gamma"], settings["aligner"]
    checked_options(aligner, {"device": settings["device"]})
    if len(codes) != 2:
        raise InputError(
            f"joint-align takes two languages, not {len(codes)}. Use skipgram for others."
        )
    if not (isinstance(gamma, int | float) and 0.5 < gamma <= 1):
        raise InputError(f"--gamma must be above 0.5 and at most 1, not {gamma!r}")
    if settings["refinement"] and ALIGNERS[aligner].pairs == "spelling":
        raise InputError(
            f"{aligner} starts from words spelled alike, which joint-align shares and does not "
            "map. Choose another --aligner."
        )


def reallocate(
    languages: Mapping[str, Language], tokens: Mapping[str, int], gamma: float
) -> dict[str, Language]:
    """Take a word out of a language if the other has ``gamma`` of its relative frequency."""
    frequencies = {
        code: dict(zip(each.words, np.asarray(each.counts) / tokens[code], strict=True))
        for code, each in languages.items()
    }
    reallocated = {}
    for code, other in zip(languages, reversed(list(languages)), strict=True):
        language = languages[code]
        here = np.array(list(frequencies[code].values()))
        there = np.array([frequencies[other].get(word, 0) for word in language.words])
        kept = np.flatnonzero(there / (here + there) < gamma)
        reallocated[code] = replace(
            language,
            words=[language.words[row] for row in kept],
            vectors=language.vectors[kept],
            counts=np.asarray(language.counts)[kept],
        )
    return reallocated


def refine(
    languages: Mapping[str, Language],
    lexicons: Mapping[LanguagePair, Lexicon],
    aligner: str,
    target_code: str,
    **options: Any,
) -> tuple[dict[str, Language], dict[str, Any]]:
    """Align the words that only one language has. Shared words stay with the target's."""
    [source_code] = languages.keys() - {target_code}
    source, target = languages[source_code], languages[target_code]
    shared = np.array([word in target.index for word in source.words])
    source_only, target_only, pairs = _unshared(languages, lexicons, aligner, target_code)
    found = align_arrays(
        source.lookup(source_only), target.lookup(target_only), pairs, method=aligner, **options
    )
    logger.info(
        "%d words are shared; %d pairs align the others", shared.sum(), found.notes["pairs"]
    )

    moved = source.transformed(found.source)
    moved.vectors[shared] = found.map_target(source.vectors[shared])
    aligned = {**languages, source_code: moved, target_code: target.transformed(found.target)}
    notes = found.notes | {"shared": int(shared.sum())}
    return aligned, {"hub": target_code, "alignment": {source_code: notes}}


def _unshared(
    languages: Mapping[str, Language],
    lexicons: Mapping[LanguagePair, Lexicon],
    aligner: str,
    target_code: str,
) -> tuple[list[str], list[str], np.ndarray | None]:
    """Return the words that only the source has, those of the target, and their pairs of rows."""
    [source_code] = languages.keys() - {target_code}
    source, target = languages[source_code], languages[target_code]
    source_only = [word for word in source.words if word not in target.index]
    target_only = [word for word in target.words if word not in source.index]
    pairs = lexicon_between(lexicons, source_code, target_code).rows(
        *({word: row for row, word in enumerate(own)} for own in (source_only, target_only))
    )
    supervised = ALIGNERS[aligner].pairs == "dictionary"
    if not (source_only and target_only) or (supervised and not len(pairs)):
        raise InputError(
            f"joint-align has no usable pair: it maps only words that {source_code} and "
            f"{target_code} do not share. Lower --gamma, or add --no-refinement."
        )
    return source_only, target_only, pairs if supervised else None
