"""Zip and tar archives, workbooks among them, unpacked in memory and within the limits."""

import io
import tarfile
import zipfile
from collections.abc import Callable
from itertools import islice

from isogloss.core.limits import MAX_ELEMENTS, MAX_MEMBERS, MAX_TABLE_SIZE
from isogloss.formats.files import check_limit
from isogloss.formats.sources import Source

_ZIP_ENTRY = b"PK\x01\x02"


class Archive:
    """``sizes`` lists its files. The limits hold for all that is read from it, taken together."""

    def __init__(self, file: Source) -> None:
        self._name, self._bytes, self._elements = file.name, 0, 0
        self.sizes, self._unpack = _open_zip(file) if file.is_zip else _open_tar(file)

    def read(self, member: str) -> bytes:
        self._bytes += self.sizes[member]
        check_limit(self._bytes, MAX_TABLE_SIZE, "bytes", self._name)
        data = self._unpack(member)
        self._elements += count_elements(data)
        check_limit(self._elements, MAX_ELEMENTS, "XML elements", self._name)
        return data


def count_elements(xml: bytes) -> int:
    """About how many elements a parser would make, at a fraction of its cost."""
    return xml.count(b"<") - xml.count(b"</")


def _open_zip(file: Source) -> tuple[dict[str, int], Callable[[str], bytes]]:
    # They are counted in the raw bytes, as listing them is what takes the memory.
    check_limit(file.data.count(_ZIP_ENTRY), MAX_MEMBERS, "files", file.name)
    archive = zipfile.ZipFile(io.BytesIO(file.data))
    sizes = {info.filename: info.file_size for info in archive.infolist() if not info.is_dir()}
    # Without a size, a member that understates its own would be unpacked whole.
    return sizes, lambda name: archive.open(name).read(sizes[name] + 1)


def _open_tar(file: Source) -> tuple[dict[str, int], Callable[[str], bytes]]:
    with tarfile.open(fileobj=io.BytesIO(file.data), mode="r:") as archive:
        members = list(islice(archive, MAX_MEMBERS + 1))
    check_limit(len(members), MAX_MEMBERS, "files", file.name)
    spans = {info.name: (info.offset_data, info.size) for info in members if info.isfile()}
    sizes = {name: size for name, (_, size) in spans.items()}
    return sizes, lambda name: file.data[spans[name][0] : sum(spans[name])]
