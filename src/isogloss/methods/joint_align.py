"""Joint_Align (Wang et al. 2020): two steps on a `joint` model, neither of which trains."""

import logging
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from isogloss.alignment.methods import ALIGNERS, align_arrays, checked_options
from isogloss.core.errors import InputError
from isogloss.methods.hub import MAPPING, choose_hub
from isogloss.methods.joint import Joint, members, train_on_mixture
from isogloss.methods.method import Outcome, Run
from isogloss.space.language import Language
from isogloss.space.space import Space
from isogloss.text.lexicon import LanguagePair, Lexicon, lexicon_between
from isogloss.training.options import Options

logger = logging.getLogger(__name__)


class JointAlign(Joint):
    settings = MAPPING | {
        "aligner": "rcsls",
        "gamma": 0.9,
        "reallocation": True,
        "refinement": True,
    }
    supervised = True

    def used(self, options: Options, settings: Mapping[str, Any]) -> dict[str, Any]:
        off = [] if settings["reallocation"] else ["gamma"]
        off += [] if settings["refinement"] else MAPPING
        return super().used(options, {k: v for k, v in settings.items() if k not in off})

    def check_settings(
        self, codes: Collection[str], linked: Collection[LanguagePair], settings: Mapping[str, Any]
    ) -> None:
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
                f"{aligner} starts from words spelled alike, which joint-align shares and does "
                "not map. Choose another --aligner."
            )
        if settings["refinement"]:
            choose_hub(codes, linked, aligner, settings["hub"])

    def check_inputs(self, run: Run) -> None:
        if run.settings["refinement"]:
            languages = _allocated(_untrained(run), run)
            _unshared(languages, run.lexicons, run.settings["aligner"], _target(run))

    def run(self, run: Run) -> Outcome:
        joint = train_on_mixture(run) if run.trained is None else _reused(run.trained)
        languages = _allocated(joint.languages, run)
        notes: dict[str, Any] = {}
        if run.settings["refinement"]:
            options = {"seed": run.options.seed, "device": run.settings["device"]}
            aligner = run.settings["aligner"]
            languages, notes = refine(languages, run.lexicons, aligner, _target(run), **options)
        return Outcome(languages, joint.notes | notes)


def _reused(joint: Space) -> Outcome:
    return Outcome(joint.languages, {"losses": joint.metadata["losses"]})


def _target(run: Run) -> str:
    return choose_hub(run.texts, run.lexicons, run.settings["aligner"], run.settings["hub"])


def _allocated(languages: dict[str, Language], run: Run) -> dict[str, Language]:
    if not run.settings["reallocation"]:
        return languages
    return reallocate(
        languages, dict(zip(run.texts, run.sizes, strict=True)), run.settings["gamma"]
    )


def _untrained(run: Run) -> dict[str, Language]:
    """Return the words and counts that training will give, with vectors of no dimensions."""
    languages = {}
    for code, ids in members(run).items():
        corpus, vectors = run.texts[code].corpus, np.zeros((len(ids), 0), np.float32)
        languages[code] = Language(corpus.spell(ids), vectors, counts=corpus.counts[ids])
    return languages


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
