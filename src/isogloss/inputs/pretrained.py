"""What is already known about a language: word vectors, or a model that encodes any text."""

import json
import zlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from llvmlite.binding import get_host_cpu_features

from isogloss.core import progress
from isogloss.core.numerics import blocks, unit
from isogloss.formats.sources import Source, exists
from isogloss.formats.vectors.encoder_files import download_folder, full_name, is_model_name
from isogloss.formats.vectors.encoders import Encoder
from isogloss.formats.vectors.onnx_encoder import OnnxEncoder, find_graph
from isogloss.inputs.cache import VectorCache, model_identity, optional
from isogloss.inputs.vectors import read_language
from isogloss.space.language import HALF_WEIGHT_IN_PHRASE, Language
from isogloss.space.storage import SPACE
from isogloss.store.cache import cache_path
from isogloss.store.files import local_path, replacing

_MOST_VECTORS = 200_000
_MOST_WORDS = 30_000
_MOST_TOKENS = 128
_TEXTS_PER_BLOCK = 5000  # What is encoded is kept at once, in case the run is stopped.
_PROBE = "isogloss"


class PretrainedVectors:
    """A phrase is the mean of its words, in which the commonest words count least."""

    def __init__(self, name: str, language: Language) -> None:
        self.name, self._language = name, language
        self.words = language.words[:_MOST_WORDS]
        self.fingerprint = f"{zlib.crc32(np.ascontiguousarray(language.vectors).data):08x}"

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        return unit(self._language.embed(texts, HALF_WEIGHT_IN_PHRASE))


class PretrainedModel:
    """An ONNX or sentence-transformers model. It is loaded only for what the cache lacks."""

    def __init__(self, name: str) -> None:
        folder = local_path(name)
        self._source = str(folder.resolve()) if folder.is_dir() else name
        self.name = self.fingerprint = folder.resolve().name if folder.is_dir() else name
        self._identity = self._identify()
        self._encode([_PROBE])  # A wrong name is refused before the long work.

    def _identify(self) -> str:
        return model_identity(self._source, download_folder())

    @cached_property
    def words(self) -> list[str]:
        if self._words_path.exists():
            return json.loads(self._words_path.read_bytes())
        words = self._encoder.whole_words()[:_MOST_WORDS]
        with optional(self._words_path), replacing(self._words_path) as file:
            file.write(json.dumps(words).encode())
        return words

    @property
    def _words_path(self) -> Path:
        return cache_path("words", self._identity).with_suffix(".json")

    @cached_property
    def _encoder(self) -> Encoder | OnnxEncoder:
        encoder = _load(self._source)
        self._identity = self._identify()  # Loading may have fetched a newer revision.
        return encoder

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """Ask for all texts at once: the model then gives its memory back."""
        vectors = self._encode(texts)
        vars(self).pop("_encoder", None)
        return vectors

    def _encode(self, texts: Sequence[str]) -> np.ndarray:
        identity = self._identity
        found = VectorCache(identity).get(texts)
        if (
            any(text not in found for text in texts)
            and self._encoder
            and self._identity != identity
        ):
            return self._encode(texts)
        missing = [text for text in dict.fromkeys(texts) if text not in found]
        if missing:
            with progress.as_one("Asking the pretrained model", len(missing), "words"):
                for block in map(missing.__getitem__, blocks(len(missing), _TEXTS_PER_BLOCK)):
                    vectors = unit(self._encoder.embed(block)).astype(np.float16)
                    VectorCache(identity).put(new := dict(zip(block, vectors, strict=True)))
                    found |= new
        return np.array([found[text] for text in texts] or np.zeros((0, 0)), np.float32)


def _load(name: str) -> Encoder | OnnxEncoder:
    if graph := find_graph(name):
        return OnnxEncoder(graph, name, _MOST_TOKENS)
    # Where the processor has 16-bit products, they are several times as fast.
    encoder = Encoder(name, bfloat16=get_host_cpu_features().get("avx512bf16", False))
    encoder.shorten(_MOST_TOKENS)
    return encoder


Pretrained = PretrainedVectors | PretrainedModel
"""``words`` are its commonest. ``encode`` gives each text a unit row, or zero if it cannot."""


def read_pretrained(source: Source, code: str) -> Pretrained:
    """A model is a folder that is no space, or a name such as ``owner/model`` that is no file."""
    is_missing = isinstance(source.path, str) and not exists(source.path)
    if is_missing and is_model_name(name := full_name(str(source.path))):
        return PretrainedModel(name)
    if source.is_folder and not SPACE.is_at(local_path(source.path)):
        return PretrainedModel(source.name)
    language = read_language(source, code, _MOST_VECTORS)
    return PretrainedVectors(Path(source.path).name or "vectors", language)
