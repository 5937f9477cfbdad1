"""Where a manifest and its parts lie: in a folder, whose arrays can be mapped, or in one file.

A folder's new generation of parts is written beside the old one, and counts once the manifest
is renamed into place.
"""

import gc
import io
import json
import re
import shutil
import zlib
from base64 import b64decode, b64encode
from pathlib import Path

import numpy as np

from isogloss.core.limits import MAX_TABLE_SIZE
from isogloss.core.threads import in_parallel
from isogloss.store import files
from isogloss.store.files import FilePath
from isogloss.store.records import Manifest, Parts, file_name, json_bytes, signed, write_part

CHECKPOINTS = ".checkpoint"
_GENERATION, _PART = re.compile(r"data-(\d+)"), re.compile(r"(\d+)\.(?:npy|json)")
_LEFTOVER = re.compile(r"\.(lock|checkpoint|DS_Store|isogloss-\w+\.part|manifest\.partial)")


def is_leftover(path: Path) -> bool:
    """Whether an interrupted run could have left this entry of a folder."""
    if _GENERATION.fullmatch(path.name) and path.is_dir():
        return all(_PART.fullmatch(file.name) for file in path.iterdir())
    return bool(_LEFTOVER.fullmatch(path.name))


def write_folder(path: Path, manifest: Manifest, parts: Parts) -> None:
    """``path`` is that of the manifest. The caller holds the folder's lock."""
    found = ((_GENERATION.fullmatch(entry.name), entry) for entry in path.parent.iterdir())
    earlier = {int(match[1]): entry for match, entry in found if match}
    generation = max(earlier, default=0) + 1
    data = path.with_name(f"data-{generation}")
    data.mkdir()

    def write(number: int) -> tuple[str, int]:
        with files.durable(data / (name := file_name(number, parts[number]))) as file:
            return name, write_part(parts[number], file.write)

    try:
        checksums = dict(in_parallel(write, parts))
        files.sync_folder(data)
        whole = signed(manifest | {"generation": generation, "checksums": checksums})
        with files.swapping(path) as file:
            file.write(json_bytes(whole, indent=1))
    except BaseException:
        if not _names(path, generation):
            shutil.rmtree(data, ignore_errors=True)
        raise
    for entry in filter(is_leftover, earlier.values()):
        shutil.rmtree(entry, ignore_errors=True)
        if entry.exists():  # Windows keeps mapped files, also those of a space that is garbage.
            gc.collect()
            shutil.rmtree(entry, ignore_errors=True)


def _names(manifest: Path, generation: int) -> bool:
    """An interrupt may come after the rename, when the new generation must stay."""
    return manifest.exists() and b'"generation": %d,' % generation in manifest.read_bytes()


def read_folder(folder: Path, manifest: Manifest, verify: bool, mapped: bool) -> Parts:
    data = folder / f"data-{manifest['generation']:d}"
    paths = {
        int(match[1]): path for path in data.iterdir() if (match := _PART.fullmatch(path.name))
    }
    if verify and "checksums" in manifest:
        found = dict(zip(paths.values(), in_parallel(_checksum, paths.values()), strict=True))
        for name, checksum in manifest["checksums"].items():
            if found.get(data / name) != checksum:
                raise ValueError(f"{data.name}/{name} does not match its checksum")

    def read(path: Path) -> object:
        if path.suffix == ".json":
            return json.loads(path.read_bytes())
        return np.asarray(np.load(path, "r" if mapped else None, allow_pickle=False))

    return {number: read(path) for number, path in paths.items()}


def _checksum(path: Path) -> int:
    """The file is not mapped, so that what a query never uses stays out of its memory."""
    checksum, buffer = 0, memoryview(bytearray(1 << 18))
    with path.open("rb", buffering=0) as file:
        while size := file.readinto(buffer):
            checksum = zlib.crc32(buffer[:size], checksum)
    return checksum


def write_file(path: FilePath, manifest: Manifest, parts: Parts) -> None:
    """Write JSON that holds the parts' files, deflated and in base 64."""
    inside = {}
    for number, part in parts.items():
        write_part(part, (content := io.BytesIO()).write)
        inside[file_name(number, part)] = b64encode(zlib.compress(content.getbuffer(), 1)).decode()
    with files.replacing(path) as file:
        file.write(json_bytes(signed(manifest | {"files": inside})))


def parts_inside(manifest: Manifest) -> Parts:
    def read(name: str, text: str) -> object:
        content = zlib.decompressobj().decompress(b64decode(text), MAX_TABLE_SIZE)
        if name.endswith(".json"):
            return json.loads(content)
        return np.load(io.BytesIO(content), allow_pickle=False)

    inside = manifest.get("files", {}).items()
    return {int(name.partition(".")[0]): read(name, text) for name, text in inside}
