"""From corpora and dictionaries to a space."""

import logging
from dataclasses import asdict, replace

from isogloss.core.memory import return_gaps
from isogloss.core.threads import limited_to
from isogloss.methods.glossing import with_analyses
from isogloss.methods.registry import method_named
from isogloss.methods.sentences import with_sentences
from isogloss.pipeline.checkpoints import checkpoint_folder, holding_out
from isogloss.pipeline.plan import Plan, after, plan_run
from isogloss.space.space import Space
from isogloss.space.storage import check_languages
from isogloss.tasks.terms.pairing import find_terms
from isogloss.version import __version__

logger = logging.getLogger(__name__)


@holding_out
@after(plan_run)
def train(plan: Plan) -> Space:
    """Train a space from ``{"de": corpus, ...}`` and ``{"de:en": dictionary, ...}``.

    Corpora and dictionaries are paths or data in memory. ``exclude`` names test dictionaries
    whose source words must not be trained on. With ``out`` the run keeps checkpoints, and the
    space is saved there. The other arguments are the options of `isogloss train`.
    """
    return carry_out(plan)


def carry_out(plan: Plan, trained: Space | None = None) -> Space:
    method, run, out = method_named(plan.method), plan.run, plan.out
    if out:
        check_languages(out, run.texts)
    for (code, text), tokens in zip(run.texts.items(), run.sizes, strict=True):
        logger.info("%s: %s tokens, %s words", code, f"{tokens:,}", f"{len(text.index):,}")

    fingerprints = plan.inputs.fingerprints()
    # No checkpoint depends on the threads, nor on the settings of what follows training.
    identity = {"method": plan.method, **fingerprints, **asdict(run.options), "threads": None}
    identity |= {"version": __version__}
    with limited_to(run.options.threads), checkpoint_folder(out, identity, plan.resume) as kept:
        outcome = method.run(replace(run, checkpoints=kept, trained=trained))
        return_gaps()
        metadata: dict[str, object] = {
            "method": plan.method,
            "version": __version__,
            "options": method.used(run.options, run.settings),
            "inputs": fingerprints,
            "tokens": dict(zip(run.texts, run.sizes, strict=True)),
        }
        metadata |= {"bits": plan.bits} if plan.bits else {}
        models = replace(outcome.models, listed=dict(run.listed))
        space = Space(outcome.languages, metadata | outcome.notes, run.lexicons, None, models)
        space.models = replace(space.models, terms=find_terms(space, run.bitexts))
        return_gaps()
        space.models = with_sentences(space, run.bitexts, run.pretrained)
        space.models = with_analyses(space, run.analysed)
        if out:
            space.save(out)
    return space
