"""The settings of training, and each method's published defaults."""

import math
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar

from isogloss.core.errors import InputError
from isogloss.core.limits import MAX_DIMENSIONS

_KINDS: dict[Any, tuple[Any, str]] = {
    int: (int, "a whole number"),
    float: (int | float, "a number"),
    bool: (bool, "true or false"),
}


def _within(default: Any, low: float, high: float = math.inf) -> Any:
    return field(default=default, metadata={"range": (low, high)})


@dataclass(frozen=True)
class Options:
    """Every setting of training. The defaults here are those of `subword`."""

    dim: int = _within(300, 1, MAX_DIMENSIONS)
    window: int = _within(20, 1, 1000)
    negative: int = _within(25, 1, 1000)
    epochs: int = _within(15, 1)
    sample: float = _within(1e-4, 0, 1)
    min_count: int = _within(5, 1)
    max_words: int = _within(0, 0)  # For each language; 0 sets no cap.
    rate: float = _within(0.025, 1e-9)
    noise_power: float = _within(0.75, 0, 1)
    alpha: float = _within(0.5, 0, 1)
    penalty: float = _within(0.01, 0, 1)
    context_only: bool = False  # Choose translations by h, not by h + v.
    min_n: int = _within(3, 1, 32)
    max_n: int = _within(6, 0, 32)  # 0 turns sub-words off.
    share_subwords: bool = False
    balance: float = _within(0.5, 0, 1)  # Corpora are repeated up to this share of the largest.
    reuse: int = _within(32, 1, 256)
    exact: bool = False
    threads: int = _within(0, 0, 1024)  # 0 takes every core.
    seed: int = _within(1, 0, 2**63 - 1)

    # The words of a skip-gram step share at least so many negatives. With 16, P@1 falls 2 points.
    shared_negatives: ClassVar[int] = 25

    def __post_init__(self) -> None:
        for setting in fields(self):
            value, name = getattr(self, setting.name), setting.name.replace("_", "-")
            kinds, kind = _KINDS[setting.type]
            if not isinstance(value, kinds):
                raise InputError(f"--{name} must be {kind}, not {value!r}")
            low, high = setting.metadata.get("range", (0, 1))
            if not (low <= value <= high and math.isfinite(value)):
                bounds = f"at least {low}" if high == math.inf else f"from {low} to {high}"
                raise InputError(f"--{name} must be {bounds}, not {value}")
        if 0 < self.max_n < self.min_n:
            raise InputError(f"--max-n ({self.max_n}) must be 0 or at least --min-n ({self.min_n})")

    def updated(self, **changes: Any) -> "Options":
        names = [setting.name for setting in fields(self)]
        if unknown := sorted(changes.keys() - set(names)):
            raise InputError(f"unknown setting {unknown[0]!r}; the settings are {', '.join(names)}")
        return replace(self, **changes)


SUBWORD = Options()
DUONG = Options(dim=200, window=48, max_n=0, reuse=8)
FASTTEXT = Options(
    dim=100, window=5, negative=5, epochs=5, rate=0.05, noise_power=0.5, penalty=0.0, reuse=16
)
