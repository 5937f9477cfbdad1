"""Whatever is done to a saved space, a command answers or gives one message.

The checksums are made to fit, as they would be in what another program wrote.
"""

import copy
import json
import random
import zlib

import pytest

from isogloss.store.records import signed

VALUES = [None, True, -1, 0, 1, 3, 10**30, 0.5, float("nan"), "", "de", [], [[]], {}, {"a": None}]
SAMPLES = 2  # For each place. Raise it for a longer run.
COMMANDS = [
    "info",
    "translate --from de --to en de1 de30 unseen",
    "translate --from en --to de --json en1 unseen",
    "neighbours --language de de1 unseen",
]


def survives(cli, folder):
    for line in COMMANDS:
        name, *options = line.split()
        finished = cli(name, folder, *options)
        if finished.code:
            return not finished.error
    return True


def rewrite(file, content):
    file.write_bytes(content)
    manifest = json.loads((path := file.parents[1] / "space.json").read_bytes())
    manifest["checksums"][file.name] = zlib.crc32(content)
    path.write_text(json.dumps(signed(manifest)))


def places(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield *path, key
            yield from places(value[key], (*path, key))


@pytest.fixture
def folder(space, tmp_path):
    space.metadata |= {"options": {"seed": 1}, "confidence": {"de:en": [0.0, 4.0, 0.8, -1.0]}}
    space.save(tmp_path)
    return tmp_path


def test_any_value_in_the_manifest(cli, folder):
    manifest, generator = json.loads((folder / "space.json").read_bytes()), random.Random(0)
    outcomes = set()
    for *path, last in places(manifest):
        for value in generator.sample(VALUES, SAMPLES):
            parent = changed = copy.deepcopy(manifest)
            for key in path:
                parent = parent[key]
            parent[last] = value
            (folder / "space.json").write_text(json.dumps(signed(changed)))
            outcomes.add(survives(cli, folder))
    assert outcomes == {True, False}


@pytest.mark.filterwarnings("ignore::RuntimeWarning", "ignore::SyntaxWarning")
def test_any_bytes_in_a_data_file(cli, folder):
    generator, outcomes = random.Random(0), set()
    for file in sorted(folder.glob("data-1/*")):
        whole = file.read_bytes()
        for _ in range(2 * SAMPLES):
            damaged = bytearray(whole)
            start = generator.randrange(generator.choice([128, len(whole)]))
            damaged[start : start + 4] = generator.choice([b"\xff" * 4, generator.randbytes(4)])
            rewrite(file, damaged)
            outcomes.add(survives(cli, folder))
        file.unlink()
        assert "damaged" in cli("info", folder).error
        rewrite(file, whole)
    assert outcomes == {True, False}
