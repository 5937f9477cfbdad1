"""The last four layers of a frozen encoder, for every word piece, kept on disk."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from isogloss.core import progress
from isogloss.core.errors import InputError, import_extra
from isogloss.inputs.cache import model_identity
from isogloss.research.pretrained import pretrained
from isogloss.store.cache import cache_path
from isogloss.store.files import local_path, replacing

LAYERS = 4
_PIECES_PER_BATCH = 512
_SENTENCES_PER_FILE = 250  # A stopped run loses no more, and a longer text reuses a shorter one's.

Sentences = Sequence[Sequence[str]]


class Encoded(NamedTuple):
    """``states`` is pieces by layers by values, the two boundary pieces included.

    Word ``i`` has the pieces from ``bounds[i]`` to ``bounds[i + 1]``.
    """

    states: np.ndarray
    bounds: np.ndarray


class Layers:
    """A Hugging Face encoder, by name or folder. Its weights are read only if the cache lacks."""

    def __init__(self, name: str) -> None:
        self._torch = import_extra("torch", "encoders")
        folder = local_path(name)
        self._name = str(folder.resolve()) if folder.is_dir() else name
        self._tokenizer = pretrained("AutoTokenizer", self._name)
        config = pretrained("AutoConfig", self._name)
        self._identity = model_identity(self._name)
        if self._tokenizer.cls_token_id is None or config.num_hidden_layers < LAYERS:
            raise InputError(f"{name} is not an encoder like BERT, of {LAYERS} layers or more.")
        self.dim: int = config.hidden_size
        self._longest = config.max_position_embeddings - 2  # RoBERTa's positions start at 2.

    @cached_property
    def _model(self) -> Any:
        model = pretrained("AutoModel", self._name).float().eval()
        self._identity = model_identity(self._name)  # The weights may have been fetched just now.
        return model

    def pieces(self, sentences: Sentences) -> list[list[list[int]]]:
        """Return the pieces of each word. A word with none, such as a joiner, is unknown."""
        words = list(dict.fromkeys(chain(*sentences)))
        found = self._tokenizer(words, add_special_tokens=False)["input_ids"]
        unknown = [self._tokenizer.unk_token_id]
        index = {word: ids or unknown for word, ids in zip(words, found, strict=True)}
        return [[index[word] for word in sentence] for sentence in sentences]

    def cached(self, key: object, compute: Callable[[], np.ndarray]) -> np.ndarray:
        if not self._path(key).exists():
            values = compute()
            with replacing(self._path(key)) as file:
                np.save(file, values)
        return np.load(self._path(key), mmap_mode="r")

    def _path(self, key: object) -> Path:
        return cache_path("layers", json.dumps([self._identity, key])).with_suffix(".npy")

    def encode(self, sentences: Sentences, keep: bool = True) -> Iterator[Encoded]:
        with progress.task("Encoding", len(sentences), "sentences") as advance:
            for first in range(0, len(sentences), _SENTENCES_PER_FILE):
                pieces = self.pieces(sentences[first : first + _SENTENCES_PER_FILE])
                ends = self._tokenizer.cls_token_id, self._tokenizer.sep_token_id
                rows = [[ends[0], *chain(*words), ends[1]] for words in pieces]
                states = self.cached(rows, partial(self._run, rows)) if keep else self._run(rows)
                spans = pairwise(np.cumsum([0, *map(len, rows)]))
                for words, (start, end) in zip(pieces, spans, strict=True):
                    yield Encoded(states[start:end], np.cumsum([1, *map(len, words)]))
                advance(len(rows))

    def _run(self, rows: list[list[int]]) -> np.ndarray:
        """A sentence that is too long for the encoder goes through it in parts."""
        size = self._longest
        parts = [row[at : at + size] for row in rows for at in range(0, len(row), size)]
        starts = np.cumsum([0, *map(len, parts)])
        states = np.empty((starts[-1], LAYERS, self.dim), np.float16)
        waiting = sorted(range(len(parts)), key=lambda at: -len(parts[at]))
        while waiting:
            count = 1 + _PIECES_PER_BATCH // len(parts[waiting[0]])
            batch, waiting = waiting[:count], waiting[count:]
            padded = self._tokenizer.pad(
                {"input_ids": [parts[at] for at in batch]}, return_tensors="pt"
            )
            with self._torch.inference_mode():
                layers = self._model(**padded, output_hidden_states=True).hidden_states[-LAYERS:]
            for at, values in zip(batch, self._torch.stack(layers, 2).numpy(), strict=True):
                states[starts[at] : starts[at + 1]] = values[: len(parts[at])]
        return states
