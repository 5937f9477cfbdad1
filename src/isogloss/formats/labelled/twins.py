"""Labels that seem to be one, typed in two ways."""

import logging
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

logger = logging.getLogger(__name__)


def joined_twins(labels: Sequence[str], name: str, may_lead: Callable[[str], bool]) -> list[str]:
    """Give twins the commonest of their spellings that ``may_lead``, if any may."""
    counts = Counter(labels)
    by_preference = sorted(counts, key=lambda label: (counts[label], _plainness(label)))
    leaders = {_key(label): label for label in by_preference if may_lead(label)}
    spellings = {label: leaders.get(_key(label), label) for label in counts}
    if changed := [f"{old!r} as {new!r}" for old, new in spellings.items() if old != new]:
        logger.warning("%s: read %s", name, ", ".join(changed[:5]))
    return [spellings[label] for label in labels]


def warn_of_twins(labels: Iterable[str], places: Iterable[str]) -> None:
    """They stay two, since case can matter, as in "B" and "b"."""
    seen, first = set(), dict[str, str]()
    for label, place in zip(labels, places, strict=True):
        if label not in seen:
            seen.add(label)
            if (twin := first.setdefault(_key(label), label)) != label:
                message = "%s: %r counts as another label than %r. If they are one, write them so."
                logger.warning(message, place, label, twin)
                return


def _key(label: str) -> str:
    return unicodedata.normalize("NFKC", label).casefold().rstrip(".")


def _plainness(label: str) -> tuple[bool, int, bool]:
    return unicodedata.is_normalized("NFKC", label), -len(label), label.islower()
