"""What an encoder's name and files say, whichever library runs it."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from isogloss.store.files import local_path

is_model_name = re.compile(r"\w[\w.-]*/(?!.*\.(?:vec|txt|bin|gz|xz|bz2|zip)$)[\w.-]+").fullmatch
# Only these families go without an owner, so that a mistyped path is not sought on the network.
_is_bare_name = re.compile(
    r"LaBSE|(?:all|distiluse|msmarco|multi-qa|paraphrase|static)-[\w-]+-v\d+"
).fullmatch


def full_name(name: str) -> str:
    """Give `all-MiniLM-L6-v2` its owner: its makers, or where PyTorch is lacking, its ONNX copy."""
    if not _is_bare_name(name) or local_path(name).exists():
        return name
    return f"{'sentence-transformers' if find_spec('sentence_transformers') else 'Xenova'}/{name}"


def download_folder() -> str | None:
    """Where models go instead of Hugging Face's own cache."""
    return os.environ.get("SENTENCE_TRANSFORMERS_HOME")


def downloaded(name: str, downloads: str | None) -> Path | None:
    """The revision that Hugging Face's cache last found under a name."""
    with suppress(ImportError, OSError):
        from huggingface_hub.constants import HF_HUB_CACHE

        folder = Path(downloads or HF_HUB_CACHE, f"models--{name.replace('/', '--')}")
        snapshot = folder / "snapshots" / (folder / "refs/main").read_text("ascii").strip()
        return snapshot if snapshot.is_dir() else None
    return None


def prompt_for(prompts: Mapping[str, str], default: str | None, searched: bool) -> str:
    """What a model wants before a text. Texts that are compared as equals count as queries."""
    names = ("document", "passage", "corpus", default) if searched else (default, "query")
    return next((prompts[name] for name in names if name and prompts.get(name)), "")


def whole_words(tokenizer: Any) -> list[str]:
    """Return the words that are one token each, in the tokeniser's order: commonest first."""
    pieces = (tokenizer.decode([number]).strip() for number in range(tokenizer.get_vocab_size()))
    words = dict.fromkeys(piece for piece in pieces if piece.isalpha() and len(piece) > 1)
    encode = partial(tokenizer.encode, add_special_tokens=False)
    return [word for word in words if sum(encode(f" {word}").attention_mask) == 1]
