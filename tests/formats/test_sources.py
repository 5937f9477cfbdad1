"""What a source knows of an input, and its lines."""

import pytest

from isogloss.core.errors import InputError
from isogloss.formats.corpora.read import read_corpus
from isogloss.formats.sources import Source, by_language
from isogloss.formats.vectors.read import read_vectors


def test_a_source_passes_through_with_its_own_encoding(tmp_path):
    source = Source.of(tmp_path / "a.txt", "cp1252")
    assert Source.of(source, "utf-16") is source
    assert by_language({"de": source}, "utf-16") == {"de": source}


def test_a_tier_is_parted_from_a_path_unless_a_file_is_called_that(tmp_path):
    for name in ("texts.eaf", "notes#2"):
        (tmp_path / name).touch()
    source = Source.of(f"{tmp_path / 'texts.eaf'}#tx", {tmp_path / "texts.eaf": "cp1252"})
    assert (source.path, source.tier) == (str(tmp_path / "texts.eaf"), "tx")
    assert source.encoding == "cp1252"
    assert not Source.of(tmp_path / "notes#2").tier


@pytest.mark.parametrize("read", [read_vectors, lambda source: list(source.lines())])
def test_a_tier_is_never_ignored(tmp_path, read):
    (tmp_path / "a").write_text("a 0.5 1\n")
    with pytest.raises(InputError, match="Leave out #tx"):
        read(Source.of(f"{tmp_path / 'a'}#tx"))


def test_lines_are_numbered_through_sentences_files_and_folders(tmp_path):
    (tmp_path / "1.txt").write_bytes("für\r\n\r\n".encode("cp1252"))
    (tmp_path / "2.txt").write_bytes("süß".encode("cp1252"))
    source = Source.of(["a b", ["c", "d"], tmp_path], {tmp_path: "cp1252"})
    assert list(source.lines()) == [(1, "a b"), (2, "c d"), (3, "für"), (4, ""), (5, "süß")]


@pytest.mark.parametrize("spell", [str, lambda path: path])
def test_each_path_of_a_list_has_its_own_encoding(tmp_path, spell):
    paths = [tmp_path / "a.txt", tmp_path / "b.txt"]
    for path, encoding in zip(paths, ("utf-8", "cp1252"), strict=True):
        path.write_bytes("für\n".encode(encoding))
    source = Source.of(list(map(spell, paths)), {paths[1]: "cp1252"})
    assert "".join(read_corpus(source)) == "für\nfür\n"


def test_messages_name_data_in_memory():
    with pytest.raises(InputError, match="item 2 of the de corpus is 3"):
        list(by_language({"de": ["a", 3]}, "utf-8", "corpus")["de"].lines())
