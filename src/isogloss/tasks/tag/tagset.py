"""The tags that a tagger chooses among, and which may follow which."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from isogloss.core.errors import InputError
from isogloss.core.limits import MAX_TAGS
from isogloss.formats.tagged.read import Tagged
from isogloss.formats.tagged.schemes import OUTSIDE, PLAIN


@dataclass(frozen=True)
class TagSet:
    """Spans have BIO ``tags`` here, and are written in ``scheme``."""

    tags: list[str]
    scheme: str

    @classmethod
    def of(cls, annotated: Sequence[Tagged]) -> "TagSet":
        """The first of ``annotated`` gives the scheme."""
        first = annotated[0]
        tags = {tag for each in annotated for tag in each.first_places}
        for other in annotated[1:]:
            cls(sorted(first.first_places), first.scheme).check_comparable(other)
        if not 2 <= len(tags) <= MAX_TAGS:
            raise InputError(
                f"{first.name} has {len(tags):,} different tags, and a tagger needs 2 to "
                f"{MAX_TAGS}. Check that the token comes first, and its tag last."
            )
        if first.scheme != PLAIN:
            tags = {OUTSIDE} | {f"{p}{tag[1:]}" for tag in tags - {OUTSIDE} for p in "BI"}
        return cls(sorted(tags), first.scheme)

    def check_comparable(self, other: Tagged) -> None:
        """Refuse annotations of another task, such as names for a tagger of parts of speech."""
        shared = other.first_places.keys() & {*self.tags}
        if not shared or (self.scheme == PLAIN and other.scheme != PLAIN):
            tag, place = next(x for x in other.first_places.items() if x[0] not in shared)
            raise InputError(
                f"{place}: the tag {tag!r:.40} is of another tag set than the training tags "
                f"({', '.join(self.tags):.200}). Give annotations of one kind."
            )

    def kind(self, tag: str) -> str:
        """What a tag says apart from where a span begins: PER, for B-PER and I-PER."""
        return tag if self.scheme == PLAIN or tag == OUTSIDE else tag[2:]

    @cached_property
    def kinds(self) -> np.ndarray:
        """A 1 for each tag's kind: tags by kinds."""
        names, numbers = np.unique([*map(self.kind, self.tags)], return_inverse=True)
        return np.eye(len(names), dtype=np.float32)[numbers]

    @property
    def allowed(self) -> np.ndarray:
        """Whether tag j may follow tag i. The last row and column are the sentence's edge."""
        allowed = np.ones((len(self.tags) + 1,) * 2, bool)
        for j, tag in enumerate(self.tags):
            if self.scheme != PLAIN and tag[0] == "I":
                allowed[:, j] = [each in (tag, f"B{tag[1:]}") for each in [*self.tags, ""]]
        return allowed

    def numbers(self, tags: Sequence[Sequence[str]]) -> np.ndarray:
        index = {tag: number for number, tag in enumerate(self.tags)}
        return np.array([*map(index.__getitem__, chain(*tags))], np.int64)
