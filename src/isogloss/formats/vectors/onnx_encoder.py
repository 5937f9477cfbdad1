"""Vectors of words from an encoder's ONNX file, with no PyTorch."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from isogloss.core import progress
from isogloss.core.errors import InputError, import_extra
from isogloss.core.numerics import blocks
from isogloss.core.threads import in_parallel
from isogloss.formats.vectors.encoder_files import (
    download_folder,
    downloaded,
    prompt_for,
    whole_words,
)
from isogloss.store.files import local_path

# The 8-bit files come first: they are a quarter of the size, and faster.
_GRAPHS = [
    f"{folder}model{kind}.onnx"
    for kind in ("_quantized", "_quint8_avx2", "_int8", "")
    for folder in ("onnx/", "")
]
_PYTORCH_WEIGHTS = "model.safetensors", "pytorch_model.bin", "model.safetensors.index.json"
_TOKENS_PER_BATCH = 384  # More would not stay in the processor's cache.
_POOLINGS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "mean": lambda states: states.mean(axis=1),
    "cls": lambda states: states[:, 0],
    "max": lambda states: states.max(axis=1),
    "lasttoken": lambda states: states[:, -1],
}


def find_graph(name: str) -> Path | None:
    """Return a model's ONNX file, or None if it is left to PyTorch.

    The network is used only for a model that is not yet here in a form that can be run.
    """
    is_folder = local_path(name).is_dir()
    folder = local_path(name) if is_folder else downloaded(name, download_folder())
    here = [file for file in (*_GRAPHS, *_PYTORCH_WEIGHTS) if folder and (folder / file).exists()]
    if folder and (graph := _best(here)):
        return None if _needs_pytorch(here, folder) else folder / graph
    return None if is_folder or _suits_pytorch(here) else _download(name)


def _best(files: Collection[str]) -> str | None:
    return next((graph for graph in _GRAPHS if graph in files), None)


def _suits_pytorch(files: Collection[str]) -> bool:
    return bool(find_spec("sentence_transformers")) and any(f in files for f in _PYTORCH_WEIGHTS)


def _needs_pytorch(files: Collection[str], folder: Path) -> bool:
    suits_onnx = find_spec("onnxruntime") and not _unknown_modules(folder)
    return _suits_pytorch(files) and not suits_onnx


def _download(name: str) -> Path | None:
    hub = import_extra("huggingface_hub", "onnx")

    def fetch(file: str) -> Path:
        """Return the model's folder."""
        path = hub.hf_hub_download(name, file, cache_dir=download_folder())
        return Path(path).parents[file.count("/")]

    try:
        with progress.task(f"Downloading {name}"):
            files = [each.rfilename for each in hub.model_info(name).siblings]
            if not (graph := _best(files)):
                return None
            folders = [fetch(file) for file in files if file.endswith(".json")]
            if folders and _needs_pytorch(files, folders[0]):
                return None
            for weights in (file for file in files if file.startswith(graph) and file != graph):
                fetch(weights)
            return fetch(graph) / graph  # It comes last, as the sign of a whole download.
    except Exception as error:  # The library's errors are those of its changing HTTP client.
        raise InputError(
            f"{name} is no file or folder here, and cannot be downloaded ({_brief(error)}). "
            "Check its name and the network."
        ) from None


class OnnxEncoder:
    """It is pooled as its ``modules.json`` says, and without one by the mean of the last layer."""

    def __init__(self, graph: Path, name: str, max_tokens: int) -> None:
        runtime, tokenizers = (import_extra(each, "onnx") for each in ("onnxruntime", "tokenizers"))
        runtime.disable_telemetry_events()
        folder = graph.parents[graph.parent.name == "onnx"]
        options = runtime.SessionOptions()
        # Threads take a batch each, which keeps them busier than sharing one.
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        try:
            modules, self._pool = _modules(folder), _POOLINGS[_pooling(folder)]
            home = folder / modules.get("StaticEmbedding", "")
            self._tokenizer = tokenizers.Tokenizer.from_file(str(home / "tokenizer.json"))
            self._session = runtime.InferenceSession(str(graph), options, ["CPUExecutionProvider"])
            self._inputs = {each.name: each.type for each in self._session.get_inputs()}
            outputs = [each.name for each in self._session.get_outputs()]
            self._output = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]
            if (unknown := _unknown_modules(folder)) and self._output != "sentence_embedding":
                raise ValueError(f"its ONNX file lacks the layer {unknown[0]}")
            self._is_static = "StaticEmbedding" in modules or "offsets" in self._inputs
            self._tokenizer.no_padding()
            self._tokenizer.enable_truncation(min(max_tokens, _longest(folder) or max_tokens))
            declared = _settings(folder / "config_sentence_transformers.json")
            prompts, default = declared.get("prompts") or {}, declared.get("default_prompt_name")
            self._prompt = prompt_for(prompts, default, searched=False)
            self._width = self._run(np.zeros((1, 1), np.int64)).shape[1]
        except Exception as error:  # Neither library's errors have a narrower base.
            raise InputError(f"the encoder {name} cannot be loaded ({_brief(error)}).") from None

    def whole_words(self) -> list[str]:
        return whole_words(self._tokenizer)

    def embed(self, texts: Sequence[str], unit: str = "documents") -> np.ndarray:
        """A batch has texts of one length, so nothing is padded. A text of no tokens is zero."""
        tokens = list(
            map(self._tokens, texts)
        )  # As a batch, they would start threads of their own.
        by_length = defaultdict(list)
        for row, ids in enumerate(tokens):
            by_length[len(ids)].append(row)
        batches = [
            rows[block]
            for length, rows in by_length.items()
            if length
            for block in blocks(len(rows), 1 + _TOKENS_PER_BATCH // length)
        ]
        vectors = np.zeros((len(texts), self._width), np.float32)
        with progress.task("Asking the pretrained model", len(texts), unit) as advance:

            def fill(rows: list[int]) -> None:
                vectors[rows] = self._run(np.array([tokens[row] for row in rows], np.int64))
                advance(len(rows))

            in_parallel(fill, batches)
        return vectors

    def _tokens(self, text: str) -> list[int]:
        return self._tokenizer.encode(
            self._prompt + text, add_special_tokens=not self._is_static
        ).ids

    def _run(self, ids: np.ndarray) -> np.ndarray:
        count, length = ids.shape
        offered = {
            "input_ids": ids.ravel() if "offsets" in self._inputs else ids,
            "offsets": np.arange(count) * length,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.tile(np.arange(length), (count, 1)),
        }
        feed = {
            name: offered[name].astype(np.int32 if "int32" in kind else np.int64)
            for name, kind in self._inputs.items()
        }
        [states] = self._session.run([self._output], feed)
        return self._pool(states) if states.ndim == 3 else states


def _settings(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes()) if path.exists() else {}
    except ValueError as error:
        raise InputError(f"{path} is not JSON ({error}).") from None


def _modules(folder: Path) -> dict[str, str]:
    """The folder of each layer that sentence-transformers would run."""
    listed = _settings(folder / "modules.json")
    return {each["type"].rpartition(".")[2]: each["path"] for each in listed}


def _unknown_modules(folder: Path) -> list[str]:
    known = {"Transformer", "StaticEmbedding", "Pooling", "Normalize"}
    return [kind for kind in _modules(folder) if kind not in known]


def _pooling(folder: Path) -> str:
    declared = _settings(folder / _modules(folder).get("Pooling", "1_Pooling") / "config.json")
    flagged = (key.split("_")[2] for key in declared if "_mode_" in key and declared[key])
    return declared.get("pooling_mode") or next(flagged, "mean")


def _longest(folder: Path) -> int | None:
    positions = _settings(folder / "config.json").get("max_position_embeddings")
    declared = _settings(folder / "sentence_bert_config.json").get("max_seq_length")
    return declared or (positions and positions - 2)  # RoBERTa's positions start at 2.


def _brief(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__
