"""The store, with a kind of its own."""

import json
import os
from dataclasses import dataclass, field, replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from kills import contents

from isogloss import InputError
from isogloss.store.files import replacing
from isogloss.store.kinds import Kind
from isogloss.store.outputs import Output, begins_with
from isogloss.store.records import Apart


@dataclass
class Notes:
    title: str
    words: Apart[list[str]]
    tables: dict[str, np.ndarray] = field(default_factory=dict)


FILE = Kind("notes", "a set of notes", Notes)
FOLDER = replace(FILE, manifest="notes.json")
SOME = Notes("nine", Apart(["a", "b"]), {"rows": np.arange(6.0).reshape(3, 2)})

both = pytest.mark.parametrize("kind", [FILE, FOLDER], ids=["file", "folder"])
tables = arrays.arrays(st.sampled_from("bBhefq"), arrays.array_shapes(min_side=0, max_dims=3))


@both
@settings(max_examples=25)
@given(title=st.text(), words=st.lists(st.text()), table=tables)
def test_any_record_comes_back(tmp_path_factory, kind, title, words, table):
    place = tmp_path_factory.mktemp("out") / "notes"
    kind.save(place, Notes(title, Apart(words), {"rows": table, "turned": table.T}))
    found = kind.load(place)
    assert (found.title, found.words.value) == (title, words)
    np.testing.assert_array_equal(found.tables["rows"], table, strict=True)
    np.testing.assert_array_equal(found.tables["turned"], table.T, strict=True)


@both
def test_no_changed_byte_gives_another_record(tmp_path, kind):
    kind.save(place := tmp_path / "notes", SOME)
    refused = 0
    for name, whole in contents(place).items():
        for at in range(len(whole)):
            (place / name).write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
            with pytest.raises(InputError, match=r"is damaged|needs a newer"):
                kind.load(place)
            refused += 1
        (place / name).write_bytes(whole)
    assert refused > 300 and kind.load(place).title == "nine"


@both
def test_migrations_run_in_order_from_the_stored_version(tmp_path, kind):
    def adding(letter):
        return lambda manifest, parts: manifest | {"title": manifest["title"] + letter}

    second = replace(kind, migrations=[adding("a")])
    third = replace(kind, migrations=[adding("a"), adding("b")])
    for number, each in enumerate((kind, second, third)):
        each.save(tmp_path / str(number), SOME)
    assert [third.load(tmp_path / name).title for name in "012"] == ["nineab", "nineb", "nine"]
    with pytest.raises(InputError, match="version 3, which needs a newer isogloss"):
        second.load(tmp_path / "2")


def test_one_file_stays_json_and_may_be_compressed(tmp_path):
    for name in ("notes.json", "notes.json.xz") * 2:
        FILE.save(tmp_path / name, SOME)
        assert FILE.load(tmp_path / name).words.value == ["a", "b"]
    assert json.loads((tmp_path / "notes.json").read_bytes())["title"] == "nine"
    assert (tmp_path / "notes.json.xz").read_bytes().startswith(b"\xfd7zXZ")


@both
def test_one_kind_neither_opens_nor_replaces_another(tmp_path, kind):
    other = replace(kind, format="notes-of-others")
    other.save(tmp_path / "theirs", SOME)
    before = contents(tmp_path)
    with pytest.raises(InputError, match="is not a set of notes"):
        kind.load(tmp_path / "theirs")
    with pytest.raises(InputError, match="exists and is not a set of notes"):
        kind.save(tmp_path / "theirs", SOME)
    assert contents(tmp_path) == before


def test_an_input_is_never_an_output_even_of_its_kind_or_by_another_name(tmp_path):
    output = Output("a list", lambda path: begins_with(path, b"list"))
    (earlier := tmp_path / "earlier").write_text("list")
    os.link(earlier, tmp_path / "alias")
    output.check(earlier, [tmp_path / "missing", "", ["data"], None])
    with pytest.raises(InputError, match="is also an input"):
        output.check(earlier, [tmp_path / "alias"])


def test_a_file_that_is_being_written_has_no_name_and_keeps_its_mode(tmp_path):
    (file := tmp_path / "private").write_text("old")
    file.chmod(0o600)
    mode = file.stat().st_mode
    with replacing(file) as stream:
        stream.write(b"new")
        assert os.name == "nt" or list(tmp_path.iterdir()) == [file]
        assert file.read_text() == "old"
    assert contents(tmp_path) == {file.relative_to(tmp_path): b"new"}
    assert file.stat().st_mode == mode
