"""Pickles that hold an object's own attributes. Today's hold what would be saved."""

import sys
from types import ModuleType
from typing import Any, Self

from isogloss.store.migrations.spaces import typed_models, with_spelling
from isogloss.store.records import Manifest, Parts, take_apart

# The classes that such pickles name, and that are no longer there. Most were caches.
_RETIRED = {
    "space.blocks": ["Widths"],
    "space.evidence": ["Evidence"],
    "space.features": ["Describer"],
    "space.ranking": ["Network", "Ranker"],
    "space.sentences.encoder": ["SentenceEncoder"],
    "space.sentences.letters": ["Letters"],
    "space.sentences.probe": ["Probe"],
}


class Retired:
    """Stands for one of those. It keeps its attributes, or the ``items`` of a named tuple."""

    items: tuple[Any, ...]

    def __new__(cls, *items: Any) -> Self:
        stand_in = super().__new__(cls)
        stand_in.items = items
        return stand_in


for _module, _classes in _RETIRED.items():
    _stand_in = ModuleType(f"isogloss.{_module}")
    vars(_stand_in).update(dict.fromkeys(_classes, Retired))
    sys.modules[_stand_in.__name__] = _stand_in


def space(state: Any) -> tuple[Manifest, Parts]:
    if not isinstance(state, dict):
        return state
    manifest, parts = take_apart(
        {
            "format_version": 3,
            "metadata": state["metadata"],
            "languages": state["languages"],
            "lexicons": list(state["lexicons"].items()),
            "radii": list(state["_radii"].items()),
        }
    )
    for each in manifest["languages"].values():
        each["tokenizer"] = with_spelling(each["tokenizer"], each["words"])
    return manifest | {"models": typed_models(state.get("models", {}))}, parts


def estimator(state: dict[str, Any]) -> dict[str, Any]:
    """A vectorizer had no ``encode``, and a classifier was held as an object."""
    if not isinstance(fitted := state.get("classifier_", ()), tuple):
        fields = "language", "words", "vector", "encoded"
        manifest = vars(fitted) | {
            "format_version": 2,
            "fingerprint": dict(zip(fields, fitted.fingerprint.items, strict=True)),
            "networks": [each.layers for each in fitted.networks],
            "adapted": {code: each.layers for code, each in fitted.adapted.items()},
        }
        return state | {"classifier_": (manifest, {})}
    return state if "corpus" in state else {"encode": False} | state
