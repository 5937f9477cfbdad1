"""Labels that seem to be one, typed in two ways."""

import logging
import unicodedata
from collections.abc import Iterable

logger = logging.getLogger(__name__)


def warn_of_twins(labels: Iterable[str], places: Iterable[str]) -> None:
    """They stay two, since case can matter, as in "B" and "b"."""
    seen, first = set(), dict[str, str]()
    for label, place in zip(labels, places, strict=True):
        if label not in seen:
            seen.add(label)
            key = unicodedata.normalize("NFKC", label).casefold().rstrip(".")
            if (twin := first.setdefault(key, label)) != label:
                message = "%s: %r counts as another label than %r. If they are one, write them so."
                logger.warning(message, place, label, twin)
                return
