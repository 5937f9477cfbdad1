"""A tagger to keep: a zip archive of JSON and arrays."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import regex

from isogloss.core.errors import InputError
from isogloss.core.limits import MAX_TABLE_SIZE, MAX_TAGGED_LENGTH
from isogloss.formats.files import join_bytes, read_bytes
from isogloss.formats.tagged.schemes import SCHEMES, rewritten
from isogloss.space.language import Language
from isogloss.space.space import Space
from isogloss.store.files import FilePath, replacing
from isogloss.store.outputs import Output, begins_with
from isogloss.tasks.tag.crf import Crf
from isogloss.tasks.tag.features import View, check_templates
from isogloss.tasks.tag.tagset import TagSet
from isogloss.tasks.tag.text import Text
from isogloss.tasks.tag.usage import Usage
from isogloss.tasks.tag.words import Words

FORMAT = "isogloss-tagger"
FORMAT_VERSION = 1

_LANDMARKS, _SAME_SPACE = 200, 0.8
_TOKENS_PER_BATCH = 100_000
_LISTS = "templates", "words", "frequent"
_DAMAGE = (
    *(ValueError, LookupError, TypeError, AttributeError, EOFError, RuntimeError, MemoryError),
    *(zipfile.BadZipFile, zlib.error, OSError),
)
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
    """The tagger of one language.

    ``landmarks`` are the reduced vectors of some ``frequent`` words. They tell the space in which
    it was fitted, updated or not, from any other.
    """

    view: View
    crf: Crf
    frequent: list[str]
    landmarks: np.ndarray

    @classmethod
    def of(cls, view: View, crf: Crf, language: Language) -> "Model":
        frequent = list(language.words[:_LANDMARKS])
        return cls(view, crf.pruned(), frequent, view.meanings(language, frequent))

    def belongs_to(self, language: Language) -> bool:
        if language.dim != len(self.view.mean):
            return False
        now, then = self.view.meanings(language, self.frequent), self.landmarks
        return bool(2 * np.vdot(now, then) >= _SAME_SPACE * (np.sum(now**2) + np.sum(then**2)))


@dataclass(frozen=True, eq=False)
class Tagger:
    """``origin`` counts what it learned from, and ``dev_scores`` are by language."""

    tagset: TagSet
    models: dict[str, Model]
    origin: dict[str, Any]
    dev_scores: dict[str, float]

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
        if not self.models[language].belongs_to(space[language]):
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
        check_destination(path)
        content = {
            "format": FORMAT,
            "format_version": FORMAT_VERSION,
            "tags": self.tagset.tags,
            "scheme": self.scheme,
            "origin": self.origin,
            "dev_scores": self.dev_scores,
            "models": {
                code: dict(
                    zip(_LISTS, (x.view.templates, x.view.usage.words, x.frequent), strict=True)
                )
                for code, x in self.models.items()
            },
        }
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w") as archive:

            def add(name: str, value: bytes) -> None:  # A ZipInfo has a fixed date.
                archive.writestr(zipfile.ZipInfo(name), value, zipfile.ZIP_DEFLATED, 1)

            add(f"{FORMAT}.json", json.dumps(content).encode())
            for number, model in enumerate(self.models.values()):
                for name, array in _arrays(model).items():
                    np.save(stream := io.BytesIO(), array, allow_pickle=False)
                    add(f"{number}/{name}.npy", stream.getvalue())
        with replacing(path) as file:
            file.write(data.getbuffer())


def _arrays(model: Model) -> dict[str, np.ndarray]:
    view, usage = model.view, model.view.usage
    seen = {"habits": usage.habits, "usage": usage.vectors, "mean": view.mean, "axes": view.axes}
    return vars(model.crf) | seen | {"landmarks": model.landmarks}


def check_destination(path: FilePath) -> None:
    """Only an earlier tagger may be replaced."""
    Output("a tagger", lambda file: begins_with(file, b".{0,300}" + FORMAT.encode())).check(path)


def load_tagger(path: FilePath) -> Tagger:
    """Open what `fit_tagger` saved. No code is run."""
    data = io.BytesIO(join_bytes(read_bytes(path), path))
    try:
        with zipfile.ZipFile(data) as archive:
            if sum(member.file_size for member in archive.infolist()) > 4 * MAX_TABLE_SIZE:
                raise ValueError("too large")
            content = json.loads(archive.read(f"{FORMAT}.json"))
            if content["format_version"] <= FORMAT_VERSION:
                return _from_archive(archive, content)
    except _DAMAGE:
        raise InputError(
            f"{path} is damaged or is not a tagger. Name a file that `tag fit` wrote."
        ) from None
    raise InputError(f"{path} needs a newer isogloss.")


def _from_archive(archive: zipfile.ZipFile, content: dict[str, Any]) -> Tagger:
    tagset = TagSet([*map(str, content["tags"])], SCHEMES[SCHEMES.index(content["scheme"])])
    models = {
        code: _model(archive, number, lists, len(tagset.tags))
        for number, (code, lists) in enumerate(content["models"].items())
    }
    return Tagger(tagset, models, dict(content["origin"]), dict(content["dev_scores"]))


def _model(archive: zipfile.ZipFile, number: int, lists: dict[str, Any], tags: int) -> Model:
    """The kernels check no bounds, so every shape is checked here."""

    def read(name: str, kind: type, *shape: int | None) -> np.ndarray:
        array = np.load(io.BytesIO(archive.read(f"{number}/{name}.npy")), allow_pickle=False)
        sizes = zip(shape, array.shape, strict=True)
        if (
            array.dtype != kind
            or np.isnan(array).any()
            or any(a not in (b, None) for a, b in sizes)
        ):
            raise ValueError(f"{name} does not fit")
        return array

    templates, words, frequent = ([*map(str, lists[key])] for key in _LISTS)
    check_templates(templates)
    habits = read("habits", np.uint8, len(words) + 1)
    usage = Usage(words, habits, read("usage", np.float16, len(habits), None))
    axes, keys = read("axes", np.float32, None, None), read("keys", np.uint64, None)
    crf = Crf(
        keys,
        read("weights", np.float16, len(keys), tags),
        read("dense", np.float32, 3 * (axes.shape[1] + usage.vectors.shape[1]), tags),
        read("moves", np.float32, tags + 1, tags + 1),
    )
    view = View(templates, usage, read("mean", np.float32, len(axes)), axes)
    return Model(view, crf, frequent, read("landmarks", np.float32, len(frequent), axes.shape[1]))
