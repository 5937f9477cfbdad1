"""All that comes before the long work of training. `check` stops here, and `train` goes on."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from isogloss.formats.corpora.read import CorpusSource
from isogloss.inputs.diagnosis import diagnose
from isogloss.inputs.dictionaries import Dictionaries
from isogloss.inputs.texts import Inputs, Reading, Text, read_inputs
from isogloss.methods.cost import Estimate, estimate, machine_memory
from isogloss.methods.registry import method_named
from isogloss.text.lexicon import LanguagePair, Lexicon
from isogloss.training.options import Options

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Plan:
    inputs: Inputs
    texts: dict[str, Text]
    lexicons: dict[LanguagePair, Lexicon]
    options: Options
    settings: dict[str, Any]  # Those that only this method has.
    estimate: Estimate
    warnings: list[str]


def plan_run(
    corpora: Mapping[str, CorpusSource],
    dictionaries: Dictionaries,
    exclude: Dictionaries,
    method: str,
    settings: Mapping[str, Any],
) -> Plan:
    """Read the settings and inputs. Refuse what is unusable, and warn of what looks wrong."""
    recipe = method_named(method)
    given = {name: value for name, value in settings.items() if value is not None}
    reading = Reading(**{f.name: given.pop(f.name) for f in fields(Reading) if f.name in given})
    own_settings = {name: given.pop(name, default) for name, default in recipe.settings.items()}
    recipe.options.updated(**given)  # Refuses a bad setting before anything is read.

    inputs = read_inputs(corpora, dictionaries, exclude, reading)
    sized = recipe.sized([len(corpus.tokens) for corpus in inputs.corpora.values()])
    options = recipe.options.updated(**sized | given)
    texts, lexicons = inputs.select(options.min_count, options.max_words)
    cost = estimate(method, options, texts, lexicons)
    warnings = diagnose(texts, lexicons, supervised=method != "joint")
    if cost.memory_bytes > machine_memory():
        warnings.append(
            f"training needs about {cost.memory_bytes / 1e9:.1f} GB of memory, and this machine "
            f"has {machine_memory() / 1e9:.1f}. Lower --dim or --max-words."
        )
    for warning in warnings:
        logger.warning("%s", warning)
    return Plan(inputs, texts, lexicons, options, own_settings, cost, warnings)
