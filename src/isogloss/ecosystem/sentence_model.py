"""A space as a sentence-transformers model. This module needs the extra at import."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from isogloss.core.errors import import_extra
from isogloss.space.space import Space, load
from isogloss.store.files import FilePath

library = import_extra("sentence_transformers", "encoders")

import torch  # noqa: E402

__all__ = ["sentence_transformer"]

_SETTINGS = "isogloss.json"


def sentence_transformer(space: Space | FilePath, language: str) -> Any:
    """Return a `SentenceTransformer` whose vectors are those of `Space.encode`.

    Each language's code names a prompt that chooses it: ``encode(texts, prompt_name="en")``.
    """
    module = SpaceModule(space if isinstance(space, Space) else load(space), language)
    prompts = {code: _prompt(code) for code in module.space.languages}
    return library.SentenceTransformer(modules=[module], prompts=prompts, device="cpu")


def _prompt(code: str) -> str:
    return f"<language:{code}>"


class SpaceModule(torch.nn.Module):
    """It has nothing to train. Saved models name this class, so it stays where it is."""

    def __init__(self, space: Space, language: str) -> None:
        super().__init__()
        self.space, self.language = space, language
        self._width = space.encode([""], language).shape[1]

    def preprocess(self, texts: Sequence[str], prompt: str | None = None, **_: Any) -> Any:
        chosen = (code for code in self.space.languages if prompt == _prompt(code))
        vectors = self.space.encode(texts, next(chosen, self.language))
        return {"sentence_embedding": torch.from_numpy(vectors)}

    def tokenize(self, texts: Sequence[str], **_: Any) -> Any:
        """Earlier releases call this instead, with the prompt already before each text."""
        prompts = map(_prompt, self.space.languages)
        prompt = next((each for each in prompts if texts and texts[0].startswith(each)), "")
        return self.preprocess([text.removeprefix(prompt) for text in texts], prompt)

    def forward(self, features: dict[str, Any], **_: Any) -> dict[str, Any]:
        return features

    def get_embedding_dimension(self) -> int:
        return self._width

    get_sentence_embedding_dimension = get_embedding_dimension

    def save(self, path: str, **_: Any) -> None:
        self.space.save(Path(path, "space"))
        Path(path, _SETTINGS).write_text(json.dumps({"language": self.language}), "utf-8")

    @classmethod
    def load(cls, path: str) -> Self:
        return cls(load(Path(path, "space")), **json.loads(Path(path, _SETTINGS).read_bytes()))
