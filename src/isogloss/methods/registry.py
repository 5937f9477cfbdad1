"""The values of `train --method`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from isogloss.alignment.methods import DEFAULT_ALIGNER
from isogloss.errors import InputError
from isogloss.methods.auto.recipe import train_auto
from isogloss.methods.auto.sizes import sized_settings
from isogloss.methods.dictionary_joint import train_with_dictionary
from isogloss.methods.joint import train_on_mixture
from isogloss.methods.joint_align import train_joint_align
from isogloss.methods.monolingual import train_and_map
from isogloss.methods.run import Outcome, Run
from isogloss.training.options import DUONG, FASTTEXT, SUBWORD, Options


@dataclass(frozen=True)
class Method:
    build: Callable[[Run], Outcome]
    options: Options
    settings: dict[str, Any] = field(default_factory=dict)  # Its own, with their defaults.
    sized: Callable[[Sequence[int]], dict[str, int]] = lambda tokens: {}  # Options that fit them.


_MAPPING = {"aligner": DEFAULT_ALIGNER, "hub": None, "device": "cpu"}
_JOINT = FASTTEXT.updated(dim=300, balance=1.0)
_JOINT_ALIGN = {"aligner": "rcsls", "gamma": 0.9, "reallocation": True, "refinement": True}

METHODS = {
    "auto": Method(train_auto, FASTTEXT.updated(negative=10), {"hub": None}, sized_settings),
    "subword": Method(train_with_dictionary, SUBWORD),
    "duong": Method(train_with_dictionary, DUONG),
    "skipgram": Method(partial(train_and_map, skip_gram=True), FASTTEXT, _MAPPING),
    "cbow": Method(partial(train_and_map, skip_gram=False), FASTTEXT, _MAPPING),
    "joint": Method(train_on_mixture, _JOINT),
    "joint-replace": Method(partial(train_on_mixture, replace=True), _JOINT),
    "joint-align": Method(train_joint_align, _JOINT, _MAPPING | _JOINT_ALIGN),
}
DEFAULT_METHOD = "auto"


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise InputError(f"unknown method {name!r}. Choose {', '.join(METHODS)}.")
    return METHODS[name]
