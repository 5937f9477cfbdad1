"""`evaluate`, `classify`, `compare` and `stats`."""

import csv
import json
import shlex
from pathlib import Path

import pytest
from topics import documents, write_table, write_task

from isogloss.store.records import signed

FIT = "--train en=train.tsv --dev en=dev.tsv --epochs 80 --seeds 2"
LABEL = "classify label space --classifier topics.json --documents"


@pytest.fixture(autouse=True)
def files(saved_space, space, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_task(tmp_path)
    write_table(Path("words.tsv"), [("a", "b"), *((f"de{i}", f"en{i}") for i in range(20, 60))])
    de, en = space["de"].unit_vectors, space["en"].unit_vectors
    write_table(Path("pairs.tsv"), [(f"de{i}", "en7", de[i] @ en[7]) for i in range(10, 60)])


@pytest.fixture
def run(cli):
    return lambda line, check=True: cli(*shlex.split(line), check=check)


def test_similarity(run):
    line = "evaluate similarity space --pairs de:en=pairs.tsv"
    assert json.loads(run(f"{line} --json").out)["spearman"] == pytest.approx(100)
    assert run(line).out.splitlines()[1].split() == ["known", "pairs", "50", "100.0"]


def test_classification(run):
    line = f"evaluate classification space {FIT} --test de=test.tsv"
    scores = json.loads(run(f"{line} --json").out)
    assert scores["accuracy"] > 90
    table = [row.split() for row in run(f"{line} --test en=dev.tsv").out.splitlines()]
    assert table[1][:3] == ["de", "60", f"{scores['accuracy']:.1f}"]
    assert table[3][0] == "mean"


def test_features_replace_the_space(run):
    rest = f"{FIT} --test de=test.tsv --hidden 10,8 --epochs 3 --json"
    first = json.loads(run(f"evaluate classification space {rest} --save-features f").out)
    features = " ".join(f"--features {role}=f/{role}.npy" for role in ("train", "dev", "de"))
    second = json.loads(run(f"evaluate classification {features} {rest}").out)
    assert first["accuracies"] == second["accuracies"]


@pytest.mark.parametrize("centre", ["", "--centre", "--plain-mean"])
def test_a_saved_classifier_labels_another_language(run, centre):
    run(f"classify fit space {FIT} --out topics.json {centre}")
    rows = documents("de", 30, 5)
    Path("new.txt").write_text("\n".join(text for _, text in rows) + "\n?!\n")
    *found, empty = map(json.loads, run(f"{LABEL} de=new.txt --json").out.splitlines())
    assert [each["label"] for each in found] == [label for label, _ in rows]
    assert all(0.4 < each["probability"] <= 1 for each in found)
    assert empty == {"document": "new.txt:31", "label": None, "probability": None}


def test_a_label_with_a_sign_is_printed_as_it_is(run):
    for name in ("train.tsv", "dev.tsv"):
        Path(name).write_text(Path(name).read_text().replace("farm", "+ve"))
    run(f"classify fit space {FIT} --out topics.json")
    assert run(f"{LABEL} de=test.tsv").out.splitlines()[1].split("\t")[:2] == ["test.tsv:2", "+ve"]


def test_fit_needs_no_dev_set_and_takes_more_languages_and_a_corpus(run):
    Path("de.txt").write_text("\n".join(text for _, text in documents("de", 90, 6)))
    write_table(Path("own.tsv"), documents("de", 6, 7))
    given = "space --train en=train.tsv --train de=own.tsv --corpus de=de.txt"
    assert "The largest class has 33.3" in run(f"classify fit {given} --out topics.json").err
    assert list(json.loads(Path("topics.json").read_text())["adapted"]) == ["de"]
    scores = json.loads(run(f"evaluate classification {given} --test de=test.tsv --json").out)
    assert scores["accuracy"] > 90
    assert scores["signature"].startswith("train:en,de|dev:none|vectors:encoded|logistic|corpus:de")


def test_a_classifier_is_refused_with_another_space_or_when_damaged(run, planted_space):
    run(f"classify fit space {FIT} --out topics.json")
    planted_space(seed=1).save("space")
    assert "fitted in another space" in run(f"{LABEL} de=test.tsv", False).error
    saved = json.loads(Path("topics.json").read_text())
    for change in ({"labels": ["one"]}, {"networks": []}, {"networks": [[[1]]]}, {"mean": [1, 2]}):
        Path("topics.json").write_text(json.dumps(signed(saved | change)))
        assert "is damaged" in run(f"{LABEL} de=test.tsv", False).error
    Path("topics.json").write_text(json.dumps(saved | {"format_version": 99}))
    assert "newer isogloss" in run(f"{LABEL} de=test.tsv", False).error


@pytest.mark.parametrize(
    ("test", "items"),
    [
        ("--dictionary de:en=words.tsv", "40 words"),
        ("--pairs de:en=pairs.tsv", "50 pairs"),
        (f"{FIT} --test de=test.tsv", "60 documents"),
    ],
)
def test_compare_finds_the_better_space(run, planted_space, test, items):
    planted_space(noise=2).save("noisy")
    line = f"compare noisy space {test} --samples 200"
    [found] = json.loads(run(f"{line} --json").out)["differences"]
    assert (found["space"], found["against"]) == ("space", "noisy")
    assert 0 < found["interval"][0] < found["difference"]
    assert found.get("p", 0) < 0.01
    shown = run(line).out
    assert shown.startswith(items)
    assert f"{found['difference']:+.1f}" in shown


def test_translation_by_kind_and_word_by_word(run):
    pairs = [("unseen", "en1"), ("de30", "en30"), ("de31", "en2"), ("de32", "absent")]
    write_table(Path("few.tsv"), pairs)
    line = "evaluate translation space --dictionary de:en=few.tsv --breakdown --words out.csv"
    groups = json.loads(run(f"{line} --json").out)["breakdown"]
    sizes = {"rank 1-1000": 2, "different spelling": 2, "unseen word": 1, "no answer possible": 1}
    assert {name: group["words"] for name, group in groups.items()} == sizes
    assert groups["rank 1-1000"]["p_at_1"] == 50
    assert "unseen word" in run(line).out  # An earlier list may be replaced.
    rows = list(csv.reader(Path("out.csv").read_text().splitlines()))
    assert rows[2] == ["de30", "en30", "en30", "1", "31", "1", "0"]
    assert rows[4] == ["de32", "en32", "absent", "", "33", "0", "0"]


def test_stats(run):
    Path("de.txt").write_text("Hund, Hund, Hund und Katze.\nKatze und Maus\n")
    Path("en.txt").write_text("dog dog cat\nthe the\n")
    pairs = [("hund", "dog"), ("hund", "hound"), ("maus", "mouse"), ("kuh", "cow")]
    write_table(Path("d.tsv"), pairs)
    line = "stats --corpus de=de.txt --corpus en=en.txt --dictionary de:en=d.tsv --min-count 2"
    counts = json.loads(run(f"{line} --json").out)
    assert counts["languages"]["de"] == pytest.approx(
        {"tokens": 8, "tokens_in_dictionary": 50, "types": 4, "types_in_dictionary": 50}
        | {"vocabulary": 3, "vocabulary_in_dictionary": 100 / 3}
        | {"entries": 3, "entries_in_vocabulary": 100 / 3}
    )
    assert counts["dictionaries"] == {"de:en": {"pairs": 4, "pairs_in_vocabulary": 25}}
    assert run(line).out.splitlines()[1].split() == ["tokens", "8", "5"]
    assert "tokens" in run("stats --corpus de=de.txt").out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("evaluate similarity space --pairs pairs.tsv", "Write it as --pairs en=PATH"),
        ("evaluate similarity space --pairs en=words.tsv", "words.tsv, line 1: a word or the"),
        ("evaluate similarity space --pairs fr=pairs.tsv", "no language 'fr'"),
        (
            f"evaluate classification space {FIT} --test de=words.tsv",
            "words.tsv, line 1: the label",
        ),
        (f"evaluate classification space {FIT} --test de=a --test de=b", "same name twice"),
        (f"evaluate classification space {FIT} --test de=test.tsv --hidden ten", "--hidden 10,8"),
        (f"classify fit space {FIT} --out test.tsv", "is not a classifier"),
        (f"classify fit space {FIT} --out train.tsv", "is also an input"),
        ("evaluate translation space --dictionary de:en=words.tsv --words words.tsv", "input"),
        ("compare space space --dictionary de:en=words.tsv", "two or more different"),
        ("compare space other --test de=test.tsv", "give one test"),
    ],
)
def test_a_mistake_gets_one_message_and_changes_nothing(run, line, message):
    before = {path: path.read_bytes() for path in Path().glob("*.tsv")}
    assert message in run(line, False).error
    assert {path: path.read_bytes() for path in Path().glob("*.tsv")} == before
