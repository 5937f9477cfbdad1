"""Learns each language, adapts the ranking in a trial on held-out words, then refits on all."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from isogloss.core import progress
from isogloss.core.memory import return_gaps
from isogloss.core.threads import side_by_side
from isogloss.glossing.frames import Frames
from isogloss.methods.auto.assembly import Materials, assemble
from isogloss.methods.auto.families import (
    Families,
    learn_families,
    listed_lexemes,
    morphologies_of,
    stated_hub,
    vocabulary_lemmas,
)
from isogloss.methods.auto.held_out import HeldOut, answerable_share, hold_out, orphans
from isogloss.methods.auto.sizes import extra_passes, sized_settings, widths_of
from isogloss.methods.auto.teaching import Links, link_all, vocabularies, with_cores
from isogloss.methods.auto.usage import from_texts
from isogloss.methods.auto.verdict import verdict
from isogloss.methods.cost import token_seconds, training_cost
from isogloss.methods.glossing import find_frames
from isogloss.methods.hub import choose_hub
from isogloss.methods.method import JOINT_OBJECTIVE, Estimate, Method, Outcome, Run
from isogloss.space.language import Language
from isogloss.space.models import RareWords
from isogloss.space.space import Space
from isogloss.text.corpus import Corpus
from isogloss.text.lexicon import LanguagePair, lexicon_between
from isogloss.training.options import FASTTEXT, Options
from isogloss.words.adapting import COMPLETE, Adapted, Examples, adapt, examples
from isogloss.words.ranking import usual_network

logger = logging.getLogger(__name__)

_MOST_RARE = 200_000


class _AutoOptions(Options):
    shared_negatives = 16  # Usage is only a part of its vectors, so this is lost in the noise.


class Auto(Method):
    options = _AutoOptions(**asdict(FASTTEXT)).updated(negative=10, reuse=8)
    ignored = (*JOINT_OBJECTIVE, "balance")
    settings: Mapping[str, Any] = {"hub": None}
    uses_everything = True

    def sized(self, tokens: Sequence[int], pretrained: bool) -> dict[str, float]:
        return sized_settings(tokens, pretrained)

    def check_settings(
        self, codes: Collection[str], linked: Collection[LanguagePair], settings: Mapping[str, Any]
    ) -> None:
        choose_hub(codes, linked, "vecmap-identical", settings["hub"])

    def estimate(self, run: Run) -> Estimate:
        widths = widths_of(run.options.dim, bool(run.pretrained))
        per_token = token_seconds(run.options.updated(dim=widths.meaning), skip_gram=True)
        passes = [extra_passes(size, max(run.sizes)) for size in run.sizes]
        cost = training_cost(run, passes, per_token, searches=0.5)
        values = run.options.dim * sum(map(len, run.lexicons.values()))
        cells = sum(int(each.lengths.prod(axis=0).sum()) for each in run.bitexts)
        seconds = cost.seconds + values * 0.2e-6 + cells * 0.5e-6
        return Estimate(seconds, cost.memory_bytes + values, cost.threads)

    def run(self, run: Run) -> Outcome:
        materials, held, frames = prepare(run)
        with progress.task("Learning to translate", held.trials + 1, "steps") as advance:
            tried = _tried(materials, held, advance)
            del held
            space, adapted = side_by_side(
                lambda: assemble(materials, run.lexicons), lambda: _adapted(run, tried)
            )
            advance(1)
        rankings = tuple(
            replace(each, network=adapted[each.pair].network) if each.pair in adapted else each
            for each in space.models.rankings
        )
        hub, scores = materials.hub, {":".join(pair): each.score for pair, each in adapted.items()}
        notes = {
            "losses": {code: each.losses for code, each in materials.models.items() if each.losses},
            "hub": hub,
            "held_out": scores,
            "confidence": {
                ":".join(p): each.calibration for p, each in adapted.items() if each.calibration
            },
            "verdicts": {
                code: verdict(
                    run,
                    code,
                    hub,
                    next((s for p, s in scores.items() if p.startswith(f"{code}:")), None),
                )
                for code in run.texts
                if code != hub
            },
        }
        _say_what_to_expect(notes)
        rare = {code: _rare_words(text.corpus, space[code]) for code, text in run.texts.items()}
        morphologies = morphologies_of(materials.families)
        models = replace(
            space.models, rankings=rankings, rare=rare, morphologies=morphologies, frames=frames
        )
        return Outcome(space.languages, notes, models)


def prepare(run: Run) -> tuple[Materials, HeldOut, tuple[Frames, ...]]:
    """The first of each pair of stages is a kernel, and the second mostly needs the GIL."""
    joined = [*run.lexicons, *(each.pair for each in run.bitexts)]
    hub = choose_hub(run.texts, joined, "vecmap-identical", stated_hub(run))
    trained, found = side_by_side(
        lambda: from_texts(run, hub), lambda: _lexemes_and_links(run, hub)
    )
    families, held, links = found
    return_gaps()
    materials, frames = side_by_side(
        lambda: Materials.gather(run, hub, trained, links, families),
        lambda: find_frames(run, hub, links, morphologies_of(families)),
    )
    return_gaps()
    return materials, held, frames


def _lexemes_and_links(run: Run, hub: str) -> tuple[dict[str, Families], HeldOut, Links]:
    """The links are made once, without the held-out words, which would leak through them."""
    families = learn_families(run)
    held = HeldOut(run.lexicons, {}, {}, trials=0)
    if run.has_dictionary:
        lemmas = {code: each.of_listed() for code, each in families.items()}
        lexemes = listed_lexemes(lemmas, run.lexicons)
        held = hold_out(run.texts, run.lexicons, lexemes, hub, run.options.seed)
    links = link_all(run, held.training)
    vocabulary_lemmas(families, vocabularies(run, links))  # They are kept for each assembly.
    return families, held, links


def _tried(
    materials: Materials, held: HeldOut, advance: progress.Advance
) -> dict[LanguagePair, list[Examples]]:
    tried: dict[LanguagePair, list[Examples]] = {}
    for fold in held.folds(materials.run.lexicons):
        for pair, found in _trial(materials, fold).items():
            tried.setdefault(pair, []).append(found)
        return_gaps()
        advance(1)
    return tried


def _adapted(run: Run, tried: Mapping[LanguagePair, list[Examples]]) -> dict[LanguagePair, Adapted]:
    adapted = {}
    for pair, sets in tried.items():
        lexicon = lexicon_between(run.lexicons, *pair)
        share = answerable_share(lexicon, *(run.texts[code] for code in pair))
        adapted[pair] = adapt(usual_network(), Examples.joined(sets), len(lexicon), share)
    return adapted


def _trial(materials: Materials, held: HeldOut) -> dict[LanguagePair, Examples]:
    if not held.gold:
        return {}
    trial, features = assemble(materials, held.training), usual_network().features
    ranked = (pair for pair in held.gold if trial.is_ranked(*pair))
    return {pair: examples_in(trial, materials.run, pair, held, features) for pair in ranked}


def examples_in(
    trial: Space, run: Run, pair: LanguagePair, held: HeldOut, features: list[str]
) -> Examples:
    gold = held.gold[pair]
    if len(lexicon_between(run.lexicons, *pair)) < COMPLETE:
        gold |= orphans(run.texts, run.lexicons, held, pair)
    answers = with_cores(gold, [], trial[pair[1]].words).translations()
    whole = held.groups[pair[0]].lemmas.keys() & held.gold[pair].sources
    return_gaps()
    describer = replace(trial.describer(*pair))  # A copy, whose tables are freed with it.
    return examples(describer, answers, whole, features)


def _rare_words(corpus: Corpus, language: Language) -> RareWords:
    ids = corpus.vocabulary(1)
    ids = ids[language.rows(corpus.spell(ids)) < 0][:_MOST_RARE]
    return RareWords(corpus.spell(ids), corpus.counts[ids])


def _say_what_to_expect(notes: Mapping[str, Any]) -> None:
    for pair, score in notes["held_out"].items():
        message = "%s: P@1 %.1f%%, P@5 %.1f%% on %d words held out of the dictionary"
        logger.info(message, pair, score["p_at_1"], score["p_at_5"], score["words"])
    for each in notes["verdicts"].values():
        logger.log(logging.INFO if each["useful"] else logging.WARNING, "%s", each["summary"])
        logger.info("%s", each["advice"])
