"""The values of `train --method`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from isogloss.errors import InputError
from isogloss.recipes.dictionary_joint import train_with_dictionary
from isogloss.recipes.run import Outcome, Run
from isogloss.training.options import DUONG, SUBWORD, Options


@dataclass(frozen=True)
class Method:
    build: Callable[[Run], Outcome]
    options: Options
    settings: dict[str, Any] = field(default_factory=dict)  # Its own, with their defaults.


METHODS = {
    "subword": Method(train_with_dictionary, SUBWORD),
    "duong": Method(train_with_dictionary, DUONG),
}
DEFAULT_METHOD = "subword"


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise InputError(f"unknown method {name!r}. Choose {', '.join(METHODS)}.")
    return METHODS[name]
