"""Units of work, named by their content so that equal work is done once and can be found again."""

import hashlib
import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from isogloss.formats.vectors.encoder_files import download_folder, downloaded
from isogloss.version import __version__


@dataclass(frozen=True, eq=False)
class File:
    """An input file or folder. Only its content counts, so data can move without a rerun."""

    path: Path
    named: str = ""  # The languages or tiers after "#".

    @property
    def source(self) -> Path:
        return Path(f"{self.path}#{self.named}") if self.named else self.path

    @cached_property
    def key(self) -> str:
        inside = (each for each in sorted(self.path.rglob("*")) if each.is_file())
        digest = hashlib.sha256(self.named.encode())
        for path in inside if self.path.is_dir() else [self.path]:
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()


@dataclass(frozen=True)
class HubModel:
    """A model by its name. Its revision counts too, since a name may lead to a newer one."""

    source: str

    @cached_property
    def key(self) -> str:
        snapshot = downloaded(self.source, download_folder()) or downloaded(self.source, None)
        return f"{self.source}@{snapshot.name if snapshot else _newest(self.source)}"


@cache
def _newest(name: str) -> str:
    """The revision that a download will get. If none can be found, the step says why."""
    with suppress(Exception):  # The library's errors are those of its changing HTTP client.
        from huggingface_hub import model_info

        return model_info(name, timeout=10).sha or ""
    return ""


@cache
def code_version() -> str:
    """Name the installed code by its content, so that a change to it redoes every step."""
    package = Path(__file__).parents[2]
    sources = sorted([*package.rglob("*.py"), *package.rglob("*.json")])  # With fitted weights.
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
    return f"{__version__}+{digest[:12]}"


@dataclass(frozen=True, eq=False)
class Step:
    """A function of `actions` and its arguments, among which are files and earlier steps."""

    action: str
    arguments: dict[str, Any]
    title: str
    version: str = field(default_factory=code_version)

    @cached_property
    def key(self) -> str:
        content = json.dumps(
            [self.version, self.arguments], sort_keys=True, default=lambda part: part.key
        )
        return f"{self.action}-{hashlib.sha256(content.encode()).hexdigest()[:16]}"

    @property
    def needs(self) -> list["Step"]:
        parts: list[Any] = []
        mapped(self.arguments, parts.append)
        return [part for part in parts if isinstance(part, Step)]

    def arguments_in(self, folder: Path) -> dict[str, Any]:
        """Return the arguments with paths for files, and for steps their place in ``folder``."""

        def placed(part: Any) -> Any:
            if isinstance(part, Step):
                return folder / part.key
            return part.source if isinstance(part, File | HubModel) else part

        return mapped(self.arguments, placed)


def in_order(
    steps: Iterable[Step], wanted: Callable[[Step], bool] = lambda step: True
) -> list[Step]:
    """Return each wanted step once, after the wanted steps that it needs."""
    ordered: dict[str, Step] = {}

    def visit(step: Step) -> None:
        if step.key not in ordered and wanted(step):
            for earlier in step.needs:
                visit(earlier)
            ordered[step.key] = step

    for step in steps:
        visit(step)
    return list(ordered.values())


def mapped(value: Any, change: Callable[[Any], Any]) -> Any:
    """Change each value that lies in dictionaries, lists and tuples, however deep."""
    if isinstance(value, dict):
        return {name: mapped(item, change) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(mapped(item, change) for item in value)
    return change(value)
