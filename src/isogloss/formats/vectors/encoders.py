"""Document vectors from a Hugging Face encoder, as a baseline for a space."""

from collections.abc import Sequence

import numpy as np

from isogloss import progress
from isogloss.errors import InputError, import_extra
from isogloss.threads import thread_count

DEFAULT_MAX_TOKENS = 512
_TOKENS_PER_BATCH = 1024


class Encoder:
    """A frozen model, by its name on the Hub or its folder. None of its own code is run."""

    def __init__(
        self, name: str, max_tokens: int | None = None, bfloat16: bool = False, device: str = "cpu"
    ) -> None:
        self._torch = import_extra("torch", "encoders")
        transformers = import_extra("transformers", "encoders")
        try:
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(
                name, trust_remote_code=False
            )
            model = transformers.AutoModel.from_pretrained(name, trust_remote_code=False)
            self._model = (model.get_encoder() if model.config.is_encoder_decoder else model).eval()
            self._model.to(device, self._torch.bfloat16 if bfloat16 else self._torch.float32)
        except (OSError, ValueError, RuntimeError, AssertionError) as error:
            raise InputError(
                f"the encoder {name} cannot be loaded on {device} "
                f"({str(error).strip().splitlines()[0]}). Check its name or folder, and --device."
            ) from None
        # RoBERTa's positions start at 2, which only its tokenizer's limit allows for.
        positions = getattr(model.config, "max_position_embeddings", None) or DEFAULT_MAX_TOKENS
        longest = min(self._tokenizer.model_max_length, positions)
        self._device = device
        self.max_tokens = min(longest, DEFAULT_MAX_TOKENS) if max_tokens is None else max_tokens
        if not 3 <= self.max_tokens <= longest:
            raise InputError(f"--max-tokens must be from 3 to {longest} for {name}")
        self.signature = f"{name}|tokens:{self.max_tokens}{'|bfloat16' if bfloat16 else ''}"

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """Return the mean of the last layer over the first ``max_tokens`` tokens of each text."""
        torch = self._torch
        tokens = self._tokenizer(list(texts), truncation=True, max_length=self.max_tokens)
        ids = tokens["input_ids"]
        # Longest first, so that a batch needs little padding.
        order = sorted(range(len(ids)), key=lambda row: -len(ids[row]))
        means, start = [], 0
        threads_before = torch.get_num_threads()
        torch.set_num_threads(thread_count())
        try:
            with progress.task("Encoding", len(ids), "documents") as advance:
                while start < len(order):
                    size = max(1, _TOKENS_PER_BATCH // max(1, len(ids[order[start]])))
                    means.append(self._pool([ids[row] for row in order[start : start + size]]))
                    advance(len(means[-1]))
                    start += size
        finally:
            torch.set_num_threads(threads_before)
        return np.concatenate(means)[np.argsort(order)]

    def _pool(self, documents: list[list[int]]) -> np.ndarray:
        lengths = np.array([len(document) for document in documents])
        mask = np.arange(max(1, lengths.max())) < lengths[:, None]
        ids = np.full(mask.shape, self._tokenizer.pad_token_id or 0, np.int64)
        ids[mask] = np.concatenate(documents)
        with self._torch.inference_mode():
            states = self._model(
                input_ids=self._torch.from_numpy(ids).to(self._device),
                attention_mask=self._torch.from_numpy(mask).long().to(self._device),
            ).last_hidden_state
        sums = (states.float().cpu().numpy() * mask[..., None]).sum(axis=1)
        return (sums / np.maximum(lengths, 1)[:, None]).astype(np.float32)
