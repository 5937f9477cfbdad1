"""The commands that read a saved space."""

import json
import subprocess
import sys

import pytest
from kills import overwrite

from isogloss import __version__

DE_EN = ("--from", "de", "--to", "en")


def objects(finished):
    assert finished.code == 0, finished.err
    return [json.loads(line) for line in finished.out.splitlines()]


def test_translate_prints_one_object_a_word_in_input_order(cli, saved_space):
    words = ["DE30", "häuser", "?!", "DE30"]
    rows = objects(cli("translate", saved_space, *DE_EN, *words, "-k", 3, "--json"))
    assert [row["word"] for row in rows] == words
    assert [row["known"] for row in rows] == [True, False, False, True]
    assert [len(row["translations"]) for row in rows] == [3, 3, 0, 3]
    best, second, _ = rows[0]["translations"]
    assert best["word"] == "en30" and best["score"] > second["score"]


@pytest.mark.parametrize(
    ("typed", "options"),
    [
        ("de30\nhäuser\n", []),
        ("\ufeffde30 \r\n\r\nhäuser", []),
        ("de30\r\nhäuser\r\n".encode("utf-16"), ["--encoding", "utf-16"]),
    ],
)
def test_standard_input_equals_arguments(cli, saved_space, typed, options):
    expected = cli("translate", saved_space, *DE_EN, "de30", "häuser", check=True)
    assert cli("translate", saved_space, *DE_EN, *options, stdin=typed) == expected
    assert expected.out.startswith("de30: en30 ") and "\nhäuser (unseen): " in expected.out


@pytest.mark.parametrize("typed", ["", "\n", " \r\n\n"])
def test_no_words_give_no_lines(cli, saved_space, typed):
    assert objects(cli("translate", saved_space, *DE_EN, stdin=typed)) == []


def test_standard_input_in_another_encoding_is_refused(cli, saved_space):
    assert "--encoding" in cli("translate", saved_space, *DE_EN, stdin=b"h\xe4user\n").error


def test_a_pipe_is_answered_line_by_line(saved_space):
    command = [sys.executable, "-m", "isogloss", "translate", saved_space, *DE_EN, "--json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for number in (30, 31):
            process.stdin.write(b"de%d\n" % number)
            process.stdin.flush()
            answer = json.loads(process.stdout.readline())
            assert answer["translations"][0]["word"] == f"en{number}"
    assert process.returncode == 0


def test_vectors_only_ignores_the_dictionary(cli, saved_space):
    assert "en1 [dictionary]" in cli("translate", saved_space, *DE_EN, "de1").out
    assert cli("translate", saved_space, *DE_EN, "de1", "--vectors-only").out.startswith(
        "de1: en1 1."
    )


def test_exported_vectors_have_the_neighbours_that_are_printed(cli, saved_space, tmp_path):
    gensim = pytest.importorskip("gensim.models")
    cli("export", saved_space, "--language", "en", "--out", tmp_path / "en.vec", check=True)
    theirs = gensim.KeyedVectors.load_word2vec_format(tmp_path / "en.vec").most_similar(
        "en3", topn=4
    )
    [row] = objects(cli("neighbours", saved_space, "--language", "en", "en3", "-k", 4, "--json"))
    assert [each["word"] for each in row["neighbours"]] == [word for word, _ in theirs]


def test_evaluate_prints_per_cents_and_its_settings(cli, saved_space, tmp_path):
    test = tmp_path / "test.tsv"
    test.write_text("de35\tmissing\nde30\ten30\nde31\ten31\nde32\ten32\nde33\ten34\n")
    command = ("evaluate", "translation", saved_space, "--dictionary", f"de:en={test}")
    [scores] = objects(cli(*command, "--retrieval", "nn", "--json"))
    assert (scores["p_at_1"], scores["p_at_1_all"], scores["coverage"]) == (75, 60, 80)
    assert 75 <= scores["p_at_5"] <= scores["p_at_10"]
    table = cli(*command).out.splitlines()
    assert table[1].split()[:4] == ["covered", "words", "4", "75.0"]
    assert table[-1].startswith("de:en|retrieval:csls10|")


def test_evaluate_shows_dashes_when_no_word_is_covered(cli, saved_space, tmp_path):
    test = tmp_path / "test.tsv"
    test.write_text("neu\ten1\n")
    table = cli("evaluate", "translation", saved_space, "--dictionary", f"de:en={test}").out
    assert table.splitlines()[1].split() == ["covered", "words", "0", "-", "-", "-", "-"]


def test_info_describes_the_space(cli, saved_space):
    [info] = objects(cli("info", saved_space, "--json"))
    assert (info["method"], info["dim"], info["dictionaries"]) == ("planted", 16, {"de:en": 20})
    assert info["languages"]["en"] == {"words": 60, "subword_rows": 101}
    assert "Dictionary de:en: 20 pairs" in cli("info", saved_space).out


@pytest.mark.parametrize("flags", [[], ["--verify"]])
def test_info_notices_damage_with_or_without_being_asked(cli, saved_space, flags):
    cli("info", saved_space, *flags, check=True)
    array = max(saved_space.glob("data-*/*.npy"), key=lambda file: file.stat().st_size)
    overwrite(array, array.read_bytes()[:-4] + bytes(4))
    assert "does not match its checksum" in cli("info", saved_space, *flags).error


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("info missing", "missing is not a saved space"),
        ("translate space --from fr --to en", "no language 'fr'"),
        ("neighbours space --language fr", "no language 'fr'"),
        ("translate space --from de --to en de1 -k 0", "at least 1"),
        ("translate space --from de --to en --retrieval best", "unknown retrieval"),
        ("evaluate translation space --dictionary test.tsv", "de:en=PATH"),
        ("evaluate translation space --dictionary de:en=test.tsv", "test.tsv"),
        ("export space --language de --out space", "space"),
        ("induce space --from de --to en --out space/space.json", "exists and is not"),
        ("demo --out .", "not a saved space"),
    ],
)
def test_a_mistake_gets_one_message(cli, saved_space, monkeypatch, line, message):
    monkeypatch.chdir(saved_space.parent)
    assert message in cli(*line.split()).error


def test_version(cli):
    assert cli("--version").out == f"isogloss {__version__}\n"


@pytest.mark.parametrize(
    ("line", "heavy"), [("--help", "numpy"), ("translate space --from de --to en neu", "numba")]
)
def test_quick_commands_import_nothing_heavy(saved_space, line, heavy):
    command = [sys.executable, "-X", "importtime", "-m", "isogloss", *line.split()]
    log = subprocess.run(command, cwd=saved_space.parent, capture_output=True, check=True).stderr
    imported = {row.split()[-1] for row in log.decode().splitlines()}
    assert "typer" in imported and heavy not in imported


def test_info_names_parallel_text_and_pretrained_languages(cli, space, tmp_path):
    space.metadata["inputs"] = {"parallel": [["de", "en", 8000]], "pretrained": {"en": "a/model"}}
    space.save(tmp_path / "space")
    printed = cli("info", tmp_path / "space", check=True).out
    assert "Parallel text de:en: 8,000 lines\nPretrained en: a/model\n" in printed
