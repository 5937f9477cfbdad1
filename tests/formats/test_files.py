import bz2
import gzip
import lzma
import os
import pickle
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from isogloss.core.errors import InputError
from isogloss.formats import files
from isogloss.formats.files import decode, split_lines
from isogloss.formats.sources import Source
from isogloss.store.files import replacing

PACKERS = {".gz": gzip, ".bz2": bz2, ".xz": lzma}
TEXT = "große Häuser\nng'ombe\n"


def read(path, encoding="utf-8", **options):
    return "".join(Source.of(path, encoding).text_blocks(**options))


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("saved", "named"),
    [("utf-8", "utf-8"), ("utf-8-sig", "utf-8"), ("utf-16", "utf-16"), ("cp1252", "cp1252")],
)
def test_line_ends_and_encodings_give_the_same_text(tmp_path, newline, saved, named):
    path = tmp_path / "mein Café.txt"
    path.write_bytes(TEXT.replace("\n", newline).encode(saved))
    assert read(path, encoding=named) == TEXT


@pytest.mark.parametrize("suffix", PACKERS)
def test_archives_round_trip_and_a_cut_one_is_refused(tmp_path, suffix):
    path = tmp_path / f"a.txt{suffix}"
    with replacing(path) as stream:
        stream.write(TEXT.encode())
    assert PACKERS[suffix].decompress(path.read_bytes()) == TEXT.encode()
    assert read(path) == TEXT
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(InputError, match="cut short"):
        read(path)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf \r\n\n", "is empty"),
        ("a\nb\nHäuser".encode("cp1252"), "line 3.*--encoding"),
        ("house".encode("utf-16"), "line 1.*--encoding"),
        ("house".encode("utf-16-le"), "line 1.*--encoding"),
        (b"\n<!DOCTYPE html>\n<title>404</title>", "HTML"),
        (b"<html><body>Not found", "HTML"),
        (gzip.compress(b"text", mtime=0), r"\.gz"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b"%PDF-1.7\n", "PDF"),
    ],
)
def test_refusals_name_the_file_and_the_cause(tmp_path, data, message):
    (tmp_path / "data.txt").write_bytes(data)
    with pytest.raises(InputError, match=rf"data\.txt.*{message}"):
        read(tmp_path / "data.txt")


@pytest.mark.parametrize("pack", [pickle.dumps, lambda words: gzip.compress(str(words).encode())])
def test_binary_data_is_no_text_in_an_encoding_that_takes_any_byte(tmp_path, pack):
    (tmp_path / "data.txt").write_bytes(pack([f"word{i * i}" for i in range(2000)]))
    with pytest.raises(InputError, match="not latin-1 text"):
        read(tmp_path / "data.txt", encoding="latin-1")


def test_missing_files_folders_and_unknown_encodings_are_refused(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read(tmp_path / "absent.txt")
    with pytest.raises(InputError, match="no such file"):
        read("~absent.txt")
    with pytest.raises(InputError, match="folder"):
        read(tmp_path)
    with pytest.raises(InputError, match="not a text encoding"):
        read(__file__, encoding="hex")


def test_a_late_decoding_error_has_its_line(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"line\r\n" * 1000 + b"\xff\n")
    with pytest.raises(InputError, match="line 1001:"):
        read(tmp_path / "a.txt", size=64)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"aé日𝄞 \r\n", "\x1b[1;31m"])), st.integers(1, 9))
def test_block_boundaries_change_nothing(pieces, size):
    opening, text = b"x" * 99 + b"\n", "".join(pieces)
    data = text.encode()
    blocks = [opening * 700, *(data[start : start + size] for start in range(0, len(data), size))]
    expected = re.sub(r"\r\r?\n", "\n", text).replace("\r", " ").replace("\x1b[1;31m", "")
    batches = split_lines(decode(blocks, "f", "utf-8"), "f")
    lines = [item for first, lines in batches for item in enumerate(lines, first)]
    assert lines[700:] == list(enumerate(expected.splitlines(), 701))


@pytest.mark.parametrize(
    ("saved", "text"),
    [
        ("a\rb\nc\nd\re\n", "a b\nc\nd e\n"),
        ("a\rb\rc\rd\r\ne\r\n", "a b c d\ne\n"),
        ("a\r\r\nb\r\r\n", "a\nb\n"),
        ("a\rb\rc\n", "a\nb\nc\n"),
        ('a\rb\r"c\nd"\re\rf', 'a\nb\n"c\nd"\ne\nf'),
    ],
)
def test_a_lone_carriage_return_ends_a_line_only_where_most_lines_end_so(tmp_path, saved, text):
    (tmp_path / "a.txt").write_bytes(saved.encode())
    assert read(tmp_path / "a.txt") == text


def test_an_endless_line_is_refused(monkeypatch):
    monkeypatch.setattr(files, "MAX_LINE_LENGTH", 100)
    with pytest.raises(InputError, match="line 1: the line is over"):
        list(split_lines(iter(lambda: "x" * 30, None), "f"))


@pytest.mark.parametrize(
    ("failure", "seen"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(28, "No space left"), InputError)],
)
def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path, failure, seen):
    path = tmp_path / "out.txt"
    path.write_text("old")
    with pytest.raises(seen), replacing(path) as stream:
        stream.write(b"new")
        raise failure
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.skipif(os.name != "posix", reason="needs links and permission bits")
def test_replacing_keeps_links_and_permissions(tmp_path):
    path, link = tmp_path / "out.txt", tmp_path / "link.txt"
    path.write_text("old")
    path.chmod(0o640)
    link.symlink_to(path)
    with replacing(link) as stream:
        stream.write(b"new")
    assert link.is_symlink()
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o640)
