"""The keywords that `train`, `check` and `align` hand on to their methods."""

import difflib
import inspect
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypedDict, TypeVar, get_args, get_type_hints

from isogloss.inputs.texts import Reading

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class TrainingSettings(Reading, total=False):
    """None, like leaving one out, gives the method's own default."""

    dim: int | None
    window: int | None
    negative: int | None
    epochs: int | None
    sample: float | None
    min_count: int | None
    max_words: int | None
    rate: float | None
    noise_power: float | None
    alpha: float | None
    penalty: float | None
    context_only: bool | None
    min_n: int | None
    max_n: int | None
    share_subwords: bool | None
    balance: float | None
    reuse: int | None
    exact: bool | None
    aligner: str | None
    hub: str | None
    device: str | None
    gamma: float | None
    reallocation: bool | None
    refinement: bool | None
    threads: int | None
    seed: int | None


class AlignerSettings(TypedDict, total=False):
    iterative_normalization: bool | None
    search_words: int | None
    refine: int | None
    steps: int | None
    rate: float | None
    patience: int | None
    batch: int | None
    hidden: int | None
    restarts: int | None
    mine_every: int | None
    spectral: bool | None
    penalty: float | None
    unchecked: bool | None
    device: str | None
    seed: int | None


def spelled_out(verb: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Show the keys of a verb's ``**settings: Unpack[...]`` in its signature, and refuse others."""
    signature = inspect.signature(verb)
    *named, settings = signature.parameters.values()
    [declared] = get_args(settings.annotation)
    named += [
        inspect.Parameter(name, settings.KEYWORD_ONLY, default=None, annotation=kind)
        for name, kind in get_type_hints(declared).items()
    ]
    known = [each.name for each in named]

    @wraps(verb)
    def checked(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result:
        if unknown := [name for name in keywords if name not in known]:
            near = difflib.get_close_matches(unknown[0], known, 1) or known
            raise TypeError(f"unknown keyword {unknown[0]!r}. Did you mean {', '.join(near)}?")
        return verb(*arguments, **keywords)

    vars(checked)["__signature__"] = signature.replace(parameters=named)
    return checked
