import errno
import json
import os
import pickle
import shutil
import stat
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from kills import contents, overwrite

from isogloss import InputError, Space, align, load, train, update
from isogloss.space.language import Language
from isogloss.space.models import Models, RareWords
from isogloss.space.subwords import SubwordTable
from isogloss.store import containers
from isogloss.text.lexicon import Lexicon, Pair

VERSION_1 = Path(__file__).parents[1] / "released/5a3b478/space"


@pytest.fixture
def old_space(tmp_path):
    return shutil.copytree(VERSION_1, tmp_path / "old")


def test_three_languages_answer_as_before_from_mapped_files(planted_space, tmp_path):
    space = planted_space(("de", "pt-BR", "../en"))
    space.save(tmp_path / "a" / "b")
    loaded = load(tmp_path / "a" / "b")
    assert isinstance(loaded["de"].vectors.base, np.memmap)
    for pair in [("de", "pt-BR"), ("../en", "de")]:
        words = ["de1", "de30", "unseen"]
        assert loaded.translate_all(words, *pair) == space.translate_all(words, *pair)


@settings(max_examples=20)
@given(st.lists(st.text(), min_size=1, max_size=5, unique=True))
def test_any_words_and_strided_vectors_come_back(tmp_path_factory, words):
    vectors = np.arange(8 * len(words), dtype=np.float32).reshape(-1, 8)[:, :3]
    folder = tmp_path_factory.mktemp("space")
    Space({"x": Language(words, vectors)}).save(folder)
    assert load(folder)["x"].words == words
    np.testing.assert_array_equal(load(folder)["x"].vectors, vectors)


def test_a_table_with_no_ngrams_comes_back(tmp_path):
    keys, key_rows = np.zeros(0, np.uint64), np.zeros(0, np.int32)
    table = SubwordTable(np.zeros((0, 1), np.float32), 9, 9, keys=keys, key_rows=key_rows)
    Space({"x": Language(["a"], np.ones((1, 1), np.float32), subwords=(table,))}).save(tmp_path)
    assert not load(tmp_path).vector("long-and-unseen", "x").any()


def test_an_array_that_languages_share_is_stored_once(space, tmp_path):
    Space({"a": space["de"], "b": space["de"]}).save(tmp_path)
    languages = json.loads((tmp_path / "space.json").read_bytes())["languages"]
    assert languages["a"] == languages["b"]


def test_saving_replaces_the_earlier_space_and_what_a_kill_left(saved_space, planted_space):
    (saved_space / "data-2").mkdir()
    (saved_space / "data-2" / "0.npy").write_bytes(b"half")
    (saved_space / "notes.txt").write_text("mine")
    assert load(saved_space).dim == 16
    planted_space(dim=8).save(saved_space)
    assert load(saved_space).dim == 8
    assert {entry.name for entry in saved_space.iterdir()} == {"data-3", "notes.txt", "space.json"}


@pytest.mark.parametrize(
    ("fault", "raised"),
    [(OSError(errno.ENOSPC, "No space left"), InputError), (KeyboardInterrupt, KeyboardInterrupt)],
)
def test_a_failure_at_any_file_leaves_the_earlier_space(
    saved_space, planted_space, monkeypatch, fault, raised
):
    before = contents(saved_space)
    for failing in range(len(before)):
        outcomes = iter([None] * failing + [fault])

        def sync(descriptor, outcomes=outcomes):
            if stat.S_ISREG(os.fstat(descriptor).st_mode) and (error := next(outcomes, None)):
                raise error

        monkeypatch.setattr(os, "fsync", sync)
        with pytest.raises(raised):
            planted_space(seed=1).save(saved_space)
        assert contents(saved_space) == before


@pytest.mark.parametrize("name", ["thesis.tex", "space.json"])
def test_a_place_that_holds_something_else_is_refused(space, tmp_path, name):
    (tmp_path / name).write_text("{}")
    with pytest.raises(InputError, match="is not a saved space"):
        space.save(tmp_path)
    with pytest.raises(InputError, match="is a file"):
        space.save(tmp_path / name / "inside")
    assert contents(tmp_path) == {Path(name): b"{}"}


@pytest.mark.parametrize("share", [0, 0.5, 0.97])
def test_any_truncated_file_is_refused(old_space, share):
    for name, whole in contents(old_space).items():
        (old_space / name).write_bytes(whole[: int(share * len(whole))])
        with pytest.raises(InputError, match="is damaged"):
            load(old_space)
        (old_space / name).write_bytes(whole)


def test_a_pickled_array_is_refused(old_space):
    np.save(old_space / "data-1" / "1.npy", np.array([[{}, {}], [{}, {}]]), allow_pickle=True)
    with pytest.raises(InputError, match="is damaged"):
        load(old_space)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format_version": 1', '"format_version": 99', "needs a newer isogloss"),
        ('"vectors": 1,', '"vectors": "../1",', "is damaged"),
        ('"vectors": 1,', '"vectors": 2,', "is damaged"),
        ('"min_n": 3', '"min_n": Infinity', "is damaged"),
        ("fnv1a-64", "md5", "is damaged"),
    ],
)
def test_a_manifest_that_cannot_be_followed_is_refused(old_space, old, new, message):
    manifest = old_space / "space.json"
    manifest.write_text(manifest.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        load(old_space)


def test_models_and_the_weights_of_pairs_are_kept(space, tmp_path):
    pairs = [Pair("de1", "en1"), Pair("de2", "en3", 0.25, "decision")]
    models = Models(rare={"de": RareWords(["a", "b"], np.array([2, 1]))})
    lexicons = {("de", "en"): Lexicon.weighted(pairs)}
    Space(space.languages, lexicons=lexicons, models=models).save(tmp_path / "space")
    opened = load(tmp_path / "space")
    assert list(opened.lexicons["de", "en"].pairs()) == pairs
    assert opened.words("de", min_count=1).items() > {("a", 2), ("b", 1)}


def test_saves_at_the_same_time_leave_one_whole_space(planted_space, tmp_path):
    spaces = [planted_space(dim=dim) for dim in (4, 8, 12, 16)]
    with ThreadPoolExecutor(len(spaces)) as pool:
        list(pool.map(lambda space: space.save(tmp_path / "out"), spaces * 3))
    assert load(tmp_path / "out", verify=True).dim in (4, 8, 12, 16)
    assert {entry.name for entry in (tmp_path / "out").iterdir()} == {"data-12", "space.json"}


def test_a_save_waits_for_a_reader_that_blocks_it_as_on_windows(
    planted_space, saved_space, monkeypatch
):
    def rename(draft, path):
        if refusals and refusals.pop():
            raise PermissionError(errno.EACCES, "Access denied")
        real(draft, path)

    refusals, real = [True] * 3, os.replace
    monkeypatch.setattr(os, "replace", rename)
    planted_space(dim=12).save(saved_space)
    assert load(saved_space).dim == 12 and not refusals


def test_a_second_run_is_refused_while_the_first_still_reads_its_inputs(tmp_path):
    reading, refused, out = threading.Event(), threading.Event(), tmp_path / "out"

    def slow_dictionary():
        reading.set()
        refused.wait(20)
        yield from ()

    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(train, {"a": ["a"], "b": ["b"]}, {"a:b": slow_dictionary()}, out=out)
        assert reading.wait(20)
        for verb in (train, align):
            with pytest.raises(InputError, match="being written by another run"):
                verb({"a": "unread.txt", "b": "unread.txt"}, out=out)
        refused.set()
    assert "no pair" in str(first.exception()) and not out.exists()


def test_a_space_that_is_saved_while_it_is_opened_still_opens(
    saved_space, planted_space, monkeypatch
):
    def overtaken(*arguments):
        monkeypatch.undo()
        planted_space(dim=8).save(saved_space)
        return containers.read_folder(*arguments)

    monkeypatch.setattr(containers, "read_folder", overtaken)
    assert load(saved_space).dim == 8


def test_a_query_finds_a_change_in_any_file(cli, saved_space):
    query = "translate", saved_space, "--from=de", "--to=en", "de1"
    assert cli(*query, check=True).err == ""
    for file in saved_space.glob("data-1/*"):
        whole = file.read_bytes()
        overwrite(file, whole[:-3] + bytes([whole[-3] ^ 1]) + whole[-2:])
        assert f"{file.name} does not match" in cli(*query).error
        overwrite(file, whole)


def test_a_damaged_space_is_not_updated_and_so_keeps_its_old_checksums(saved_space):
    vectors = np.load(saved_space / "data-1/1.npy", mmap_mode="r+")
    vectors[:] = 0
    vectors.flush()
    before = contents(saved_space)
    with pytest.raises(InputError, match=r"1\.npy does not match its checksum"):
        update(saved_space, {"de:en": [("de30", "en30")]})
    assert contents(saved_space) == before


def test_an_update_does_not_replace_a_space_of_other_languages(saved_space, planted_space):
    planted_space(("fr", "en")).save(other := saved_space.with_name("other"))
    before = contents(other)
    with pytest.raises(InputError, match=r"other languages \(fr\)"):
        update(saved_space, {"de:en": [("de30", "en30")]}, out=other)
    assert contents(other) == before


@pytest.mark.skipif(not Path("/proc/self/maps").exists(), reason="only Linux lists its mappings")
def test_an_update_maps_none_of_the_files_that_it_replaces(saved_space):
    """Windows cannot remove a file that is mapped."""
    updated = update(saved_space, {"de:en": [("de30", "en30")]})
    assert str(saved_space) not in Path("/proc/self/maps").read_text()
    assert updated.translate("de30", "de", "en")[0].in_dictionary
    assert {entry.name for entry in saved_space.iterdir()} == {"data-2", "space.json"}


def test_a_pickle_names_no_inner_class_and_holds_no_cache(space):
    space.translate("de1", "de", "en")  # This leaves radii, which are kept.
    before = pickle.dumps(space)
    space.encode("de1 de2", "de")
    assert pickle.dumps(space) == before and before.count(b"isogloss.") == 1
    assert pickle.loads(before).translate("de9x", "de", "en") == space.translate("de9x", "de", "en")


def test_a_space_without_checksums_says_so_and_gains_them_when_saved(cli, old_space):
    assert "cannot be verified" in cli("info", old_space, "--verify", check=True).err
    load(old_space).save(old_space)
    assert cli("info", old_space, "--verify", check=True).err == ""


@pytest.mark.parametrize(("bits", "error"), [(16, 1e-4), (8, 0.02)])
def test_fewer_bits_keep_the_vectors_in_less_room(tmp_path, bits, error):
    random, words = np.random.default_rng(0), [f"w{number}" for number in range(500)]
    vectors, rows = random.standard_normal((2, 500, 200), np.float32)
    vectors *= random.lognormal(0, 3, (500, 1))
    vectors[7] = rows[:, 3] = 0
    space = Space({"x": Language(words, vectors, subwords=(SubwordTable(rows, 2, 4),))})
    space.save(tmp_path / "whole")
    space.save(tmp_path / "small", bits=bits)
    load(tmp_path / "small").save(tmp_path / "again")
    asked = [*words, "unseen"]
    wanted, whole = space["x"].lookup(asked), sum(map(len, contents(tmp_path / "whole").values()))
    for folder in (tmp_path / "small", tmp_path / "again"):
        gaps = np.linalg.norm(load(folder)["x"].lookup(asked) - wanted, axis=1)
        assert (gaps <= error * np.linalg.norm(wanted, axis=1)).all()
        assert sum(map(len, contents(folder).values())) < whole * (bits / 32 + 0.25)


def test_other_bits_are_refused_before_anything_is_read(tmp_path):
    with pytest.raises(InputError, match="32, 16 or 8"):
        train({"x": tmp_path / "missing.txt"}, bits=4, out=tmp_path / "space")
