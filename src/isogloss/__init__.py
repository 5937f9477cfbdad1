"""The words of two or more languages in one vector space, from plain text and a dictionary.

The names in ``__all__`` are the public interface; the modules behind them are not.
"""

import importlib
from typing import TYPE_CHECKING, Any

from isogloss.errors import InputError, IsoglossError, MissingExtraError, TrainingError
from isogloss.version import __version__

if TYPE_CHECKING:
    from isogloss.alignment.methods import align_arrays
    from isogloss.apps.experiments.run import run_experiment
    from isogloss.apps.report.page import write_report
    from isogloss.ecosystem.keyed_vectors import from_gensim, to_gensim
    from isogloss.evaluate.classification import evaluate_classification
    from isogloss.evaluate.similarity import evaluate_similarity
    from isogloss.evaluate.translation import evaluate_translation
    from isogloss.formats.dictionaries.read import read_dictionary
    from isogloss.formats.vectors.export import export
    from isogloss.pipeline.align import align, apply_map
    from isogloss.pipeline.check import check
    from isogloss.pipeline.stats import stats
    from isogloss.pipeline.train import train
    from isogloss.space.space import Space, load
    from isogloss.tasks.induce import induce

# Imported on first use, so that `isogloss --help` does not wait for NumPy and Numba.
_HOMES = {
    "Space": "space.space",
    "align": "pipeline.align",
    "align_arrays": "alignment.methods",
    "apply_map": "pipeline.align",
    "check": "pipeline.check",
    "evaluate_classification": "evaluate.classification",
    "evaluate_similarity": "evaluate.similarity",
    "evaluate_translation": "evaluate.translation",
    "export": "formats.vectors.export",
    "from_gensim": "ecosystem.keyed_vectors",
    "induce": "tasks.induce",
    "load": "space.space",
    "read_dictionary": "formats.dictionaries.read",
    "run_experiment": "apps.experiments.run",
    "stats": "pipeline.stats",
    "to_gensim": "ecosystem.keyed_vectors",
    "train": "pipeline.train",
    "write_report": "apps.report.page",
}

__all__ = [
    "InputError",
    "IsoglossError",
    "MissingExtraError",
    "Space",
    "TrainingError",
    "__version__",
    "align",
    "align_arrays",
    "apply_map",
    "check",
    "evaluate_classification",
    "evaluate_similarity",
    "evaluate_translation",
    "export",
    "from_gensim",
    "induce",
    "load",
    "read_dictionary",
    "run_experiment",
    "stats",
    "to_gensim",
    "train",
    "write_report",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'isogloss' has no attribute {name!r}")
    return getattr(importlib.import_module(f"isogloss.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
