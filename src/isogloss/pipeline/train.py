"""From corpora and dictionaries to a space."""

import logging
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from isogloss.errors import InputError
from isogloss.formats.corpora.read import CorpusSource
from isogloss.formats.files import FilePath, local_path
from isogloss.inputs.dictionaries import Dictionaries
from isogloss.methods.registry import DEFAULT_METHOD, method_named
from isogloss.methods.run import Run, checkpoint_folder
from isogloss.pipeline.plan import plan_run
from isogloss.space.space import Space
from isogloss.space.storage import check_destination
from isogloss.threads import limited_to
from isogloss.version import __version__

logger = logging.getLogger(__name__)

# No checkpoint depends on these.
_FREE_ON_RESUME = ("threads", "aligner", "hub", "device", "gamma", "reallocation", "refinement")


def train(
    corpora: Mapping[str, CorpusSource],
    dictionaries: Dictionaries = None,
    *,
    method: str = DEFAULT_METHOD,
    exclude: Dictionaries = None,
    out: FilePath | None = None,
    resume: bool = False,
    **settings: Any,
) -> Space:
    """Train a space from ``{"de": corpus, ...}`` and ``{"de:en": dictionary, ...}``.

    Corpora and dictionaries are paths or data in memory. ``exclude`` names test dictionaries
    whose source words must not be trained on. With ``out`` the run keeps checkpoints, and the
    space is saved there. ``settings`` are the options of `isogloss train`, such as ``min_count``.
    """
    recipe = method_named(method)
    folder = None if out is None else local_path(out)
    if folder:
        check_destination(folder)
    elif resume:
        raise InputError("resume needs out, the folder of the run to go on with")

    plan = plan_run(corpora, dictionaries, exclude, method, settings)
    texts, lexicons, options, own_settings = plan.texts, plan.lexicons, plan.options, plan.settings
    for code, text in texts.items():
        tokens, words = len(text.corpus.tokens), len(text.index)
        logger.info("%s: %s tokens, %s words", code, f"{tokens:,}", f"{words:,}")

    chosen, fingerprints = asdict(options) | own_settings, plan.inputs.fingerprints()
    identity = {"method": method, **fingerprints, **chosen} | dict.fromkeys(_FREE_ON_RESUME)
    with limited_to(options.threads), checkpoint_folder(folder, identity, resume) as checkpoints:
        outcome = recipe.build(Run(texts, lexicons, options, own_settings, checkpoints))
        metadata = {
            "method": method,
            "version": __version__,
            "options": chosen,
            "inputs": fingerprints,
            "tokens": {code: len(text.corpus.tokens) for code, text in texts.items()},
        }
        space = Space(outcome.languages, metadata | outcome.notes, lexicons)
        if folder:
            space.save(folder)
    return space
