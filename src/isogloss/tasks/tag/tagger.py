"""A tagger to keep: fitted in one space, and saved as one file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import regex

from isogloss.core.errors import InputError
from isogloss.core.limits import MAX_TAGGED_LENGTH
from isogloss.formats.tagged.schemes import SCHEMES, rewritten
from isogloss.space.probe import Probe
from isogloss.space.space import Space
from isogloss.store.files import FilePath
from isogloss.store.kinds import Kind
from isogloss.store.migrations import taggers
from isogloss.tasks.tag.crf import Crf
from isogloss.tasks.tag.features import View, check_templates
from isogloss.tasks.tag.tagset import TagSet
from isogloss.tasks.tag.text import Text
from isogloss.tasks.tag.words import Words

_TOKENS_PER_BATCH = 100_000
_LONGEST_SENTENCE = 150
_is_stop = regex.compile(r"\p{Sentence_Terminal}+").fullmatch


def _cut(tokens: Sequence[str]) -> Iterator[Sequence[str]]:
    """A long line is running text, which is tagged sentence by sentence."""
    start, is_long = 0, len(tokens) > _LONGEST_SENTENCE
    for end, token in enumerate(tokens, 1):
        if end in (len(tokens), start + MAX_TAGGED_LENGTH) or (is_long and _is_stop(token)):
            yield tokens[start:end]
            start = end


@dataclass(frozen=True, eq=False)
class Model:
    """The tagger of one language."""

    view: View
    crf: Crf
    probe: Probe

    @classmethod
    def of(cls, view: View, crf: Crf, space: Space, language: str) -> "Model":
        return cls(view, crf.pruned(), Probe.on_axes(space, language, view.axes))

    def check_shapes(self, tags: int) -> None:
        """The kernels check no bounds, so a file must not be able to lead them astray."""
        view, usage, crf = self.view, self.view.usage, self.crf
        check_templates(view.templates)
        (dim, meanings), (_, uses) = view.axes.shape, usage.vectors.shape
        for array, kind, *shape in (
            (usage.habits, np.uint8, len(usage.words) + 1),
            (usage.vectors, np.float16, len(usage.words) + 1, uses),
            (view.mean, np.float32, dim),
            (view.axes, np.float32, dim, meanings),
            (crf.keys, np.uint64, crf.keys.size),
            (crf.weights, np.float16, crf.keys.size, tags),
            (crf.dense, np.float32, 3 * (meanings + uses), tags),
            (crf.moves, np.float32, tags + 1, tags + 1),
        ):
            if (array.dtype, *array.shape) != (kind, *shape) or np.isnan(array).any():
                raise ValueError("an array has the wrong type or shape")


@dataclass(frozen=True, eq=False)
class Tagger:
    """``origin`` counts what it learned from, and ``dev_scores`` are by language.

    ``seen`` are the hashes of its annotated sentences, so that a test can leave them out.
    """

    tagset: TagSet
    models: dict[str, Model]
    origin: dict[str, Any]
    dev_scores: dict[str, float]
    seen: np.ndarray | None = None

    def __post_init__(self) -> None:
        if self.scheme not in SCHEMES:
            raise ValueError("it has an unknown scheme")
        for model in self.models.values():
            model.check_shapes(len(self.tagset.tags))

    @property
    def languages(self) -> list[str]:
        return list(self.models)

    @property
    def scheme(self) -> str:
        return self.tagset.scheme

    def check(self, space: Space, language: str) -> None:
        if language not in self.models:
            raise InputError(
                f"the tagger is for {' and '.join(self.models)}. Fit another with --to {language}."
            )
        space[language]  # Refuses an unknown one.
        if not self.models[language].probe.fits(space):
            raise InputError("the tagger was fitted in another space. Use that, or fit again.")

    def tag(
        self, space: Space, sentences: Sequence[Sequence[str]], language: str
    ) -> list[list[str]]:
        """Return the tags of sentences that are lists of tokens."""
        self.check(space, language)
        if any(isinstance(tokens, str) or not all(tokens) for tokens in sentences):
            raise InputError("give each sentence as a list of tokens, none of them empty")
        model, parts = self.models[language], [part for each in sentences for part in _cut(each)]
        batches = np.cumsum([*map(len, parts)]) // _TOKENS_PER_BATCH
        waiting = iter(parts)
        found: list[str] = []
        for count in np.unique(batches, return_counts=True)[1].tolist():
            text = Text.of([*islice(waiting, count)])
            features = model.view.features(Words(text, space[language]))
            found += map(self.tagset.tags.__getitem__, model.crf.best_tags(features).tolist())
        tags = iter(found)
        return [rewritten([*islice(tags, len(each))], self.scheme) for each in sentences]

    def save(self, path: FilePath) -> None:
        TAGGER.save(path, self)


TAGGER = Kind("isogloss-tagger", "a tagger", Tagger, taggers.MIGRATIONS, parse=taggers.parse)


def load_tagger(path: FilePath) -> Tagger:
    """Open what `fit_tagger` saved. No code is run."""
    return TAGGER.load(path)
