"""Everything that a tagger learns from, read and checked before the long work."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from isogloss.core.errors import InputError
from isogloss.formats.corpora.read import read_corpus
from isogloss.formats.sources import Source
from isogloss.formats.tagged.read import Tagged, TaggedSource, read_tagged
from isogloss.inputs.dictionaries import PairedSources
from isogloss.sentences.seen import hashes_of
from isogloss.space.space import Space
from isogloss.tasks.tag.tagset import TagSet
from isogloss.tasks.tag.translations import read_translations

logger = logging.getLogger(__name__)

Annotations = Mapping[str, TaggedSource]
_Item = TypeVar("_Item")

MOST_PARALLEL_CHARACTERS, MOST_CORPUS_CHARACTERS = 4_000_000, 8_000_000


@dataclass(frozen=True)
class Lessons:
    """``parallel`` lines are (source, target), and ``corpus`` lines are in the target language."""

    source: str
    target: str
    tagset: TagSet
    annotated: dict[str, Tagged]
    dev: dict[str, Tagged]
    parallel: list[tuple[str, str]]
    corpus: list[str]

    @property
    def hashes(self) -> np.ndarray:
        """Of the annotated sentences."""
        return np.unique(hashes_of([s for each in self.annotated.values() for s in each.tokens]))


def read_lessons(
    space: Space,
    train: dict[str, Source],
    target: str,
    dev: dict[str, Source],
    parallel: PairedSources,
    corpus: dict[str, Source],
    scheme: str | None,
) -> Lessons:
    if not train:
        raise InputError('train maps a language to its annotations, as in {"en": path}')
    source, *more = [code for code in train if code != target] or [target]
    if more:
        raise InputError(f"give --train for one language, and for {target} too if there is any")
    for code in (source, target):
        space[code]
    for option, given in (("dev", dev), ("corpus", corpus)):
        if given.keys() - {source, target}:
            raise InputError(f"give {option} in {source} or {target}, as in --{option} LANG=PATH")
    if source != target and source in corpus:
        logger.warning("only text in %s is used, so the %s corpus is not read", target, source)

    annotated = {
        code: read_tagged(train[code], scheme=scheme) for code in (source, target) if code in train
    }
    tagset = TagSet.of([*annotated.values()])
    held_out = {code: read_tagged(each, scheme=scheme, strict=False) for code, each in dev.items()}
    for each in held_out.values():
        tagset.check_comparable(each)
    pairs = read_translations(parallel, source, target)
    blocks = read_corpus(corpus[target]) if target in corpus else ()
    lines = (line for block in blocks for line in block.split("\n"))
    return Lessons(
        source,
        target,
        tagset,
        annotated,
        held_out,
        thinned(((pair, len(pair[1])) for pair in pairs), MOST_PARALLEL_CHARACTERS),
        thinned(((line, len(line)) for line in lines if line.strip()), MOST_CORPUS_CHARACTERS),
    )


def thinned(sized: Iterable[tuple[_Item, int]], most: int) -> list[_Item]:
    """Keep every item, every second, every fourth... whichever first fits in ``most``."""
    kept: list[tuple[_Item, int]] = []
    step, total = 1, 0
    for number, item in enumerate(sized):
        if number % step == 0:
            kept.append(item)
            total += item[1]
            while total > most and len(kept) > 1:
                kept, step = kept[::2], 2 * step
                total = sum(size for _, size in kept)
    return [item for item, _ in kept]
