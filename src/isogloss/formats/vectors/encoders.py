"""Vectors of words or documents from a Hugging Face encoder."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from isogloss.core import progress
from isogloss.core.errors import InputError, Remedy, import_extra
from isogloss.core.threads import thread_count
from isogloss.formats.vectors.encoder_files import (
    download_folder,
    downloaded,
    prompt_for,
    whole_words,
)

DEFAULT_MAX_TOKENS = 512
_TOKENS_PER_BATCH = 2048


@contextmanager
def limited_torch() -> Iterator[Any]:
    """Yield PyTorch, on as many threads as isogloss may use."""
    torch = import_extra("torch", "encoders")
    before = torch.get_num_threads()
    torch.set_num_threads(thread_count())
    try:
        yield torch
    finally:
        torch.set_num_threads(before)


class Encoder:
    """A frozen model, by its name on the Hub or its folder. None of its own code is run.

    It is pooled as its ``modules.json`` says, and without one by the mean of the last layer.
    """

    def __init__(
        self, name: str, max_tokens: int | None = None, bfloat16: bool = False, device: str = "cpu"
    ) -> None:
        torch = import_extra("torch", "encoders")
        library = import_extra("sentence_transformers", "encoders")
        try:
            self._model = _load(library, name, device)
            self._model.to(torch.bfloat16 if bfloat16 else torch.float32)
        except (OSError, ValueError, RuntimeError, AssertionError) as error:
            raise InputError(
                f"the encoder {name} cannot be loaded on {device} "
                f"({str(error).strip().splitlines()[0]}).",
                Remedy.DEVICE,
            ) from None
        tokenizer, longest = self._model.tokenizer, self._model.max_seq_length
        self._is_static = not hasattr(self._model[0], "auto_model")  # A table, with no network.
        self.max_tokens = min(longest, DEFAULT_MAX_TOKENS) if max_tokens is None else max_tokens
        if not self._is_static:
            tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token  # GPT-2 has none.
            positions = getattr(self._model[0].auto_model.config, "max_position_embeddings", 0)
            longest = max(longest, positions - 2)  # RoBERTa's positions start at 2.
        if not 3 <= self.max_tokens <= longest:
            raise InputError(f"--max-tokens must be from 3 to {longest} for {name}")
        self.shorten(self.max_tokens)
        self.signature = f"{name}|tokens:{self.max_tokens}{'|bfloat16' if bfloat16 else ''}"

    def shorten(self, max_tokens: int) -> None:
        self.max_tokens = min(max_tokens, self.max_tokens)
        if self._is_static:
            self._model.tokenizer.enable_truncation(self.max_tokens)
        else:
            self._model.max_seq_length = self.max_tokens

    def whole_words(self) -> list[str]:
        tokenizer = self._model.tokenizer
        return whole_words(tokenizer if self._is_static else tokenizer.backend_tokenizer)

    def embed(
        self, texts: Sequence[str], unit: str = "documents", searched: bool = False
    ) -> np.ndarray:
        """Return a row for the first ``max_tokens`` tokens of each text, after its prompt."""
        prompt = prompt_for(self._model.prompts, self._model.default_prompt_name, searched)
        vectors = np.empty((len(texts), self._encode(["a"], prompt).shape[1]), np.float32)
        # Longest first, so that a batch needs little padding. Tokens are fewer than letters.
        waiting = np.argsort([-len(text) for text in texts], kind="stable")
        asking = progress.task("Asking the pretrained model", len(texts), unit)
        with limited_torch(), asking as advance:
            while len(waiting):
                size = 1 + _TOKENS_PER_BATCH // min(len(texts[waiting[0]]) + 2, self.max_tokens)
                rows, waiting = waiting[:size], waiting[size:]
                vectors[rows] = self._encode([texts[row] for row in rows], prompt)
                advance(len(rows))
        return vectors

    def _encode(self, batch: list[str], prompt: str) -> np.ndarray:
        return self._model.encode(
            batch, prompt=prompt or None, batch_size=len(batch), show_progress_bar=False
        )


def _load(library: Any, name: str, device: str) -> Any:
    """What is downloaded loads without the network, whose absence would cost a minute's retries."""
    if (snapshot := downloaded(name, download_folder())) and _knows_layers(snapshot):
        with suppress(OSError, ValueError):  # Only some of its files may be here.
            return library.SentenceTransformer(str(snapshot), device=device, local_files_only=True)
    return library.SentenceTransformer(name, device=device, trust_remote_code=False)


def _knows_layers(snapshot: Path) -> bool:
    """Another library may have fetched only the weights. The cache notes what a model lacks."""
    lacking = snapshot.parents[1] / ".no_exist" / snapshot.name
    return any((folder / "modules.json").exists() for folder in (snapshot, lacking))
