"""Vectors of words or documents from a Hugging Face encoder."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from isogloss.core import progress
from isogloss.core.errors import InputError, Remedy, import_extra
from isogloss.core.threads import thread_count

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
            self._model = library.SentenceTransformer(name, device=device, trust_remote_code=False)
            self._model.to(torch.bfloat16 if bfloat16 else torch.float32)
        except (OSError, ValueError, RuntimeError, AssertionError) as error:
            raise InputError(
                f"the encoder {name} cannot be loaded on {device} "
                f"({str(error).strip().splitlines()[0]}).",
                Remedy.DEVICE,
            ) from None
        tokenizer, config = self._model.tokenizer, self._model[0].auto_model.config
        tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token  # GPT-2 has none.
        usual = min(self._model.max_seq_length, DEFAULT_MAX_TOKENS)
        # Two positions are spare, as RoBERTa's start at 2.
        longest = max(self._model.max_seq_length, getattr(config, "max_position_embeddings", 0) - 2)
        self.max_tokens = self._model.max_seq_length = usual if max_tokens is None else max_tokens
        if not 3 <= self.max_tokens <= longest:
            raise InputError(f"--max-tokens must be from 3 to {longest} for {name}")
        self.signature = f"{name}|tokens:{self.max_tokens}{'|bfloat16' if bfloat16 else ''}"

    def shorten(self, max_tokens: int) -> None:
        self.max_tokens = self._model.max_seq_length = min(max_tokens, self.max_tokens)

    def whole_words(self) -> list[str]:
        """Return the words that are one token each, in the tokeniser's order: commonest first."""
        tokenizer = self._model.tokenizer
        pieces = tokenizer.batch_decode([[number] for number in range(len(tokenizer))])
        words = list(dict.fromkeys(filter(str.isalpha, map(str.strip, pieces))))
        tokens = tokenizer([f" {word}" for word in words], add_special_tokens=False)["input_ids"]
        return [word for word, ids in zip(words, tokens, strict=True) if len(ids) == 1 < len(word)]

    def embed(self, texts: Sequence[str], unit: str = "documents") -> np.ndarray:
        """Return a row for the first ``max_tokens`` tokens of each text."""
        vectors = np.empty((len(texts), self._encode(["a"]).shape[1]), np.float32)
        # Longest first, so that a batch needs little padding. Tokens are fewer than letters.
        waiting = np.argsort([-len(text) for text in texts], kind="stable")
        asking = progress.task("Asking the pretrained model", len(texts), unit)
        with limited_torch(), asking as advance:
            while len(waiting):
                size = 1 + _TOKENS_PER_BATCH // min(len(texts[waiting[0]]) + 2, self.max_tokens)
                rows, waiting = waiting[:size], waiting[size:]
                vectors[rows] = self._encode([texts[row] for row in rows])
                advance(len(rows))
        return vectors

    def _encode(self, batch: list[str]) -> np.ndarray:
        return self._model.encode(batch, batch_size=len(batch), show_progress_bar=False)
