"""The values of `align --method`, and the checks and normalisation that they share."""

import inspect
import logging
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from isogloss.alignment.contrastive import contrastive
from isogloss.alignment.dema import dema
from isogloss.alignment.evidence import LEAST_AGREEMENT, weigh_evidence
from isogloss.alignment.geomm import geomm
from isogloss.alignment.least_squares import least_squares
from isogloss.alignment.maps import Alignment, Maps
from isogloss.alignment.muse import muse
from isogloss.alignment.normalization import CENTRED, CENTRED_UNIT, ITERATIVE, UNIT, normalized
from isogloss.alignment.procrustes import procrustes
from isogloss.alignment.rcsls import rcsls
from isogloss.alignment.self_learning import self_learning
from isogloss.alignment.vecmap import vecmap
from isogloss.core.errors import InputError, NoAlignmentError
from isogloss.core.neighbours.devices import torch_device
from isogloss.space.transform import Chain, Step

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Aligner:
    """``fit``'s keyword arguments are the method's options. ``pairs`` says where pairs are from."""

    fit: Callable[..., Maps]
    normalization: tuple[str, ...]
    pairs: Literal["dictionary", "spelling", "none"] = "dictionary"
    needs_torch: bool = False
    self_learning: bool = False  # It uses the dictionary only to start, so a small one will do.

    @property
    def defaults(self) -> dict[str, Any]:
        return dict(inspect.getfullargspec(self.fit).kwonlydefaults or {})


ALIGNERS = {
    "procrustes": Aligner(procrustes, UNIT),
    "least-squares": Aligner(least_squares, UNIT),
    "rcsls": Aligner(rcsls, UNIT),
    "vecmap": Aligner(vecmap, CENTRED_UNIT),
    "vecmap-semi": Aligner(self_learning, CENTRED_UNIT, self_learning=True),
    "vecmap-identical": Aligner(self_learning, CENTRED_UNIT, "spelling"),
    "vecmap-unsupervised": Aligner(self_learning, CENTRED_UNIT, "none"),
    "muse": Aligner(muse, CENTRED_UNIT, "none", needs_torch=True),
    "geomm": Aligner(geomm, CENTRED),
    "dema": Aligner(dema, CENTRED_UNIT, "spelling", needs_torch=True),
    "contrastive": Aligner(contrastive, UNIT),
}
DEFAULT_ALIGNER = "vecmap"

_COMMON = {"iterative_normalization": False, "unchecked": False, "seed": 1, "device": "cpu"}
_SWITCHES = ("iterative_normalization", "unchecked", "spectral")
_FRACTIONAL = ("rate", "penalty")
_MAY_BE_ZERO = ("refine", "restarts", "seed")


def checked_options(method: str, given: dict[str, Any]) -> dict[str, Any]:
    """Return all of a method's options, or refuse what would stop it later."""
    if method not in ALIGNERS:
        raise InputError(f"unknown aligner {method!r}. Choose {', '.join(ALIGNERS)}.")
    options: dict[str, Any] = ALIGNERS[method].defaults | _COMMON
    for name, value in given.items():
        if value is None:
            continue
        if name not in options:
            own = ", ".join(map(_flag, options))
            raise InputError(f"{method} has no option {_flag(name)}. It has {own}.")
        _check_value(name, value)
        options[name] = value
    if ALIGNERS[method].needs_torch or options["device"] != "cpu":
        torch_device(options["device"])
    return options


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _check_value(name: str, value: Any) -> None:
    if name == "device":
        fits, kind = isinstance(value, str), "a name"
    elif name in _SWITCHES:
        fits, kind = isinstance(value, bool), "true or false"
    elif name in _FRACTIONAL:
        fits, kind = isinstance(value, int | float) and 0 < value < math.inf, "a number above 0"
    else:
        least = 0 if name in _MAY_BE_ZERO else 1
        fits, kind = isinstance(value, int) and value >= least, f"a whole number from {least} up"
    if not fits:
        raise InputError(f"{_flag(name)} must be {kind}, not {value!r}")


def align_arrays(
    source: np.ndarray,
    target: np.ndarray,
    pairs: Any = None,
    *,
    method: str = DEFAULT_ALIGNER,
    fixed_target: bool = False,
    **options: Any,
) -> Alignment:
    """Align two tables of row vectors, most frequent word first, by any method of `align`.

    ``pairs`` lists (source row, target row): translations, or for `vecmap-identical` and `dema`
    the words spelled alike. With ``fixed_target`` the target is normalised but not mapped.
    """
    options, aligner = checked_options(method, options), ALIGNERS[method]
    source, target = checked_table(source, "the source"), checked_table(target, "the target")
    if source.shape[1] != target.shape[1]:
        raise InputError(
            f"the source has {source.shape[1]} dimensions and the target {target.shape[1]}. "
            "Give vectors of the same size."
        )
    if aligner.pairs == "none":
        pairs = np.zeros((0, 2), np.int64)
    else:
        pairs = _checked_pairs(pairs, len(source), len(target), method)
    if len(pairs) < source.shape[1] and aligner.pairs == "dictionary" and not aligner.self_learning:
        logger.warning(
            "%d pairs cannot fix a map in %d dimensions, so expect poor translations. "
            "Give more pairs, or use vecmap-semi.",
            *(len(pairs), source.shape[1]),
        )

    sequence = ITERATIVE if options["iterative_normalization"] else aligner.normalization
    source, source_chain = normalized(source, sequence)
    target, target_chain = normalized(target, sequence)
    maps = aligner.fit(source, target, pairs, **{name: options[name] for name in aligner.defaults})
    notes = {"pairs": len(pairs)} | maps.notes
    if aligner.pairs != "dictionary" or aligner.self_learning:
        refuse = aligner.pairs != "dictionary" and not options["unchecked"]
        notes |= _verdict(method, *maps(source, target), refuse, options["device"])
    maps = maps.one_sided() if fixed_target else maps
    return Alignment(source_chain + _steps(maps.source), target_chain + _steps(maps.target), notes)


def _verdict(
    method: str, source: np.ndarray, target: np.ndarray, refuse: bool, device: str
) -> dict[str, Any]:
    """Return the evidence for a self-taught map, and refuse or warn if there is too little."""
    evidence = weigh_evidence(source, target, device)
    if not evidence.convincing:
        finding = (
            f"{method} seems to have found no alignment: the frequency ranks of the words that it "
            f"pairs agree by {evidence.agreement:.2f}, and a real one gives {LEAST_AGREEMENT} or "
            "more over some thousand words, most frequent first."
        )
        if refuse:
            raise NoAlignmentError(
                f"{finding} No space was saved. Use a dictionary (a small one suits vecmap-semi); "
                "`isogloss align --unchecked` saves a result regardless."
            )
        logger.warning("%s Expect poor translations.", finding)
    return {"rank_agreement": evidence.agreement, "convincing": evidence.convincing}


def _steps(matrix: np.ndarray | None) -> Chain:
    if matrix is None:
        return (Step("unit"),)
    return Step("multiply", matrix.astype(np.float32)), Step("unit")


def checked_table(vectors: Any, name: str) -> np.ndarray:
    """Return float32 rows, or say what is wrong with them."""
    try:
        table = np.asarray(vectors, np.float32)
    except (TypeError, ValueError):
        raise InputError(f"{name}: the vectors must be numbers, in rows of one length.") from None
    if table.ndim != 2 or not table.size:
        raise InputError(f"{name}: give one row for each word, not the shape {table.shape}.")
    if len(bad := np.flatnonzero(~np.isfinite(table).all(axis=1))):
        raise InputError(
            f"{name}: {len(bad):,} vectors hold NaN or infinity, the first in row {bad[0]}. "
            "Remove them, or train them again."
        )
    if not table.any():
        raise InputError(f"{name}: every vector is zero. Give trained vectors.")
    return table


def _checked_pairs(given: Any, source_rows: int, target_rows: int, method: str) -> np.ndarray:
    pairs = np.asarray([] if given is None else given)
    if not pairs.size:
        raise InputError(f"{method} has no usable pair. Give some, or use vecmap-unsupervised.")
    if pairs.ndim != 2 or pairs.shape[1] != 2 or pairs.dtype.kind not in "iu":
        raise InputError("pairs must be (source row, target row), as whole numbers.")
    if (pairs < 0).any() or (pairs >= (source_rows, target_rows)).any():
        raise InputError(
            f"a pair names a missing row: the tables have {source_rows:,} and {target_rows:,}."
        )
    return np.unique(pairs.astype(np.int64), axis=0)
