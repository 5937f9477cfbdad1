"""What every interlinear format offers, and how a user names its tiers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator

from isogloss.core.errors import InputError
from isogloss.text.interlinear import Sentence

ROLES = "text", "translation", "morphemes", "gloss", "pos"


class Document(ABC):
    suffix: str
    sentences: list[Sentence]
    lacks: str
    """Where glosses were looked for, to tell someone whose file seems to have none."""

    @abstractmethod
    def rewritten(self, glossed: Iterable[Sentence]) -> Iterator[bytes]:
        """The file with our guesses for its open words. ``glossed`` go as its ``sentences`` do."""


def named_roles(named: str, name: str) -> dict[str, str]:
    """Read what stood after ``#``: ``tx``, ``tx:ft``, or such as ``gloss=gn,translation=fn``."""
    if "=" not in named:
        return {role: tier for role, tier in zip(ROLES, named.split(":"), strict=False) if tier}
    roles = dict(part.strip().partition("=")[::2] for part in named.split(","))
    if unknown := [role for role in roles if role not in ROLES]:
        raise InputError(f"{name}: there is no line {unknown[0]!r}. Name {', '.join(ROLES)}.")
    return roles
