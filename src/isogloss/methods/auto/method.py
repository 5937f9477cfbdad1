"""Trains each language, tunes and scores a trial on held-out words, then refits on everything."""

import logging
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from isogloss import progress
from isogloss.methods.auto.held_out import hold_out
from isogloss.methods.auto.parts import PARTS, TRAITS, Parts, gather_parts, spelling_table
from isogloss.methods.auto.placement import Monolingual, place
from isogloss.methods.auto.sizes import Widths, extra_passes, sized_settings
from isogloss.methods.auto.weights import fit_weights
from isogloss.methods.cost import token_seconds, training_cost
from isogloss.methods.hub import choose_hub
from isogloss.methods.method import JOINT_OBJECTIVE, Estimate, Method, Outcome, Run
from isogloss.methods.monolingual import train_alone
from isogloss.space.confidence import RIVALS, calibrate
from isogloss.space.space import Space
from isogloss.space.subwords import SubwordTable
from isogloss.text.lexicon import LanguagePair, Lexicon
from isogloss.training.options import FASTTEXT

logger = logging.getLogger(__name__)


class Auto(Method):
    options = FASTTEXT.updated(negative=10)
    ignored = (*JOINT_OBJECTIVE, "balance")
    settings: Mapping[str, Any] = {"hub": None}

    def sized(self, tokens: Sequence[int]) -> dict[str, int]:
        return sized_settings(tokens)

    def check_settings(
        self, codes: Collection[str], linked: Collection[LanguagePair], settings: Mapping[str, Any]
    ) -> None:
        choose_hub(codes, linked, "vecmap-identical", settings["hub"])

    def estimate(self, run: Run) -> Estimate:
        trained = run.options.updated(dim=Widths.of(run.options.dim).meaning)
        passes = [extra_passes(size, max(run.sizes)) for size in run.sizes]
        cost = training_cost(run, passes, token_seconds(trained, skip_gram=True), searches=3)
        values = run.options.dim * sum(map(len, run.lexicons.values()))
        return Estimate(
            cost.seconds + values * 0.5e-6, cost.memory_bytes + values * 10, cost.threads
        )

    def run(self, run: Run) -> Outcome:
        return train_auto(run)


def train_auto(run: Run) -> Outcome:
    widths = Widths.of(run.options.dim)
    hub = choose_hub(run.texts, run.lexicons, "vecmap-identical", run.settings["hub"])
    spelling = spelling_table(widths.spelling, run.options.seed)
    models, losses = train_models(run, widths, spelling)

    def parts_from(lexicons: Mapping[LanguagePair, Lexicon]) -> dict[str, Parts]:
        return gather_parts(models, place(models, lexicons, hub), spelling, lexicons, widths)

    held = hold_out(run.texts, run.lexicons, run.options.seed)
    with progress.task("Learning from the dictionary", 4, "steps") as advance:
        parts = parts_from(held.training if held.scoring else run.lexicons)
        advance(1)
        weights = fit_weights(parts, held.tuning)
        advance(1)
        languages = {code: parts.pop(code).language(weights[code]) for code in models}
        notes = _score_trial(Space(languages), held.scoring)
        advance(1)
        if held.scoring:
            languages.clear()
            parts = parts_from(run.lexicons)
            languages = {code: parts.pop(code).language(weights[code]) for code in models}
        advance(1)
    _say_what_to_expect(run, notes["held_out"])
    named = {code: _named(each) for code, each in weights.items()}
    return Outcome(languages, {"losses": losses, "hub": hub, "weights": named, **notes})


def train_models(
    run: Run, widths: Widths, spelling: SubwordTable
) -> tuple[dict[str, Monolingual], dict[str, list[float]]]:
    """Return each language's skip-gram model, and its losses."""
    models, losses = {}, {}
    options = run.options.updated(dim=widths.meaning)
    for (code, text), size in zip(run.texts.items(), run.sizes, strict=True):
        trained = train_alone(run, code, options, passes=extra_passes(size, max(run.sizes)))
        language, counts = text.language(trained.vectors, trained.subwords), text.counts
        models[code] = Monolingual(language, trained.contexts, counts, spelling.vectors(text.words))
        losses[code] = trained.losses
    return models, losses


def _score_trial(trial: Space, scoring: Mapping[LanguagePair, Lexicon]) -> dict[str, Any]:
    scores, coefficients = {}, {}
    for pair, gold in scoring.items():
        answers = gold.translations()
        lists = dict(zip(answers, trial.translate_all(answers, *pair, RIVALS), strict=True))
        lists = {word: found for word, found in lists.items() if found}
        right = np.array([[each.word in answers[word] for each in lists[word]] for word in lists])
        unseen = np.array([word not in trial[pair[0]].index for word in lists])
        scores[":".join(pair)] = {
            "words": int(np.sum(~unseen)),
            "p_at_1": 100 * float(right[~unseen, 0].mean()),
            "p_at_5": 100 * float(right[~unseen, :5].any(axis=1).mean()),
        }
        similarities = np.array([[each.score for each in found] for found in lists.values()])
        coefficients[":".join(pair)] = calibrate(similarities, unseen, right)
    return {"held_out": scores, "confidence": coefficients}


def _say_what_to_expect(run: Run, scores: Mapping[str, Mapping[str, float]]) -> None:
    for pair, score in scores.items():
        message = "%s: P@1 %.1f%%, P@5 %.1f%% on %d words held out of the dictionary"
        logger.info(message, pair, score["p_at_1"], score["p_at_5"], score["words"])
    if len(run.texts) > 1 and not scores:
        logger.warning(
            "%s, so there is no held-out score. The languages were aligned from words that are "
            "spelled alike: expect names, cognates and at best frequent words to translate.",
            "the dictionary is too small" if run.lexicons else "there is no dictionary",
        )


def _named(weights: np.ndarray) -> dict[str, dict[str, float]]:
    rows = (dict(zip(TRAITS, row, strict=True)) for row in weights.round(3).tolist())
    return dict(zip(map(" ".join, PARTS), rows, strict=True))
