"""Whole experiments: their figures, what they share, and what a rerun does."""

import csv
import shutil
import statistics
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from topics import write_table

import isogloss
from isogloss.apps.toy_languages import generate
from isogloss.research.experiments import actions
from isogloss.research.experiments.run import plan
from isogloss.research.experiments.steps import code_version
from isogloss.training import models

TOP = """
languages = ["de:en"]
[defaults.align]
vectors = ["{source}={source}.vec", "{target}={target}.vec"]
dictionary = "{source}:{target}={source}-{target}.seed.tsv"
"""
ALIGNED = '[[system]]\nalign = ["procrustes", "least-squares"]\n'
TRANSLATION = '[[test]]\ntask = "translation"\ndictionary = "de:en=de-en.words.tsv"\n'
CLASSIFICATION = """
[[test]]
task = "classification"
train = "en=train.tsv"
dev = "en=dev.tsv"
test = "de=test.tsv"
epochs = 3
"""
GRID = TOP + ALIGNED + TRANSLATION


def aligned(method):
    vectors = {"de": "de.vec", "en": "en.vec"}
    return isogloss.align(vectors, {"de:en": "de-en.seed.tsv"}, method=method)


def left():
    return [step.action for step in plan("grid.toml", "out", None)[2]]


def test_cells_equal_the_single_evaluations(run):
    similarity = '[[test]]\ntask = "similarity"\npairs = "en=rated.tsv"\n'
    cells = run(GRID + 'scores = ["p_at_1", "mrr"]\n' + similarity + CLASSIFICATION)
    documents = {"en": "train.tsv"}, {"en": "dev.tsv"}, {"de": "test.tsv"}
    for method in ("procrustes", "least-squares"):
        space = aligned(method)
        translation = isogloss.evaluate_translation(space, "de-en.words.tsv", "de", "en").covered
        expected = [
            translation.p_at_1,
            translation.mrr,
            isogloss.evaluate_similarity(space, "rated.tsv", "en").spearman,
            isogloss.evaluate_classification(space, *documents, epochs=3).accuracy,
        ]
        assert [c["value"] for c in cells.values() if c["row"] == method] == pytest.approx(expected)
        shown = f"{translation.p_at_1:.1f} & {translation.mrr:.1f}"
        assert f"{method} & {shown} \\\\" in Path("out/tables.tex").read_text()
    assert len(list(Path("out/steps").glob("align-*.json"))) == 2


def test_a_comparison_with_a_baseline_row(run):
    cells = run(GRID + 'against = "least-squares"\n[[system]]\nspace = "planted"\n')
    base = cells["Translation", "least-squares", "de:en", 1]["value"]
    table = "Translation, against least-squares"
    found = {c["column"]: c["value"] for k, c in cells.items() if k[:2] == (table, "planted")}
    own = cells["Translation", "planted", "de:en", None]["value"]
    assert found["de:en difference"] == pytest.approx(own - base)
    assert found["de:en low"] < found["de:en difference"] < found["de:en high"]
    assert 0 < found["de:en p"] < 0.5


@pytest.mark.parametrize(
    "test",
    [
        '[[test]]\ntask = "similarity"\npairs = "en=rated.tsv"\n',
        '[[test]]\ntask = "retrieval"\nsentences = "de:en=de-en.words.tsv"\nvectors-only = true\n',
        CLASSIFICATION + "seeds = 1\n",
    ],
    ids=["similarity", "retrieval", "classification"],
)
def test_each_task_is_compared_with_its_own_options(run, test):
    cells = run(TOP + ALIGNED + test + 'table = "T"\nagainst = "procrustes"\n')
    base, own = (cells["T", row, "de:en", 1]["value"] for row in ("procrustes", "least-squares"))
    found = cells["T, against procrustes", "least-squares", "de:en difference", 1]
    assert found["value"] == pytest.approx(own - base)


def test_features_enter_only_the_classification(run):
    for name in ("train", "dev", "test"):
        np.save(f"{name}.tsv.npy", 50 * np.eye(3)[np.arange(60) % 3])
    system = '[[system]]\nname = "oracle"\nfeatures = "{file}.npy"\n'
    cells = run(GRID + system + CLASSIFICATION.replace("epochs = 3", "epochs = 100"))
    found = {key: cell["value"] for key, cell in cells.items() if key[1] == "oracle"}
    assert found == {("Classification", "oracle", "de:en", None): 100}


def test_a_rerun_does_only_what_changed(run, inputs):
    first = run(GRID)
    assert left() == []
    shutil.rmtree(first["Translation", "procrustes", "de:en", 1]["space"])
    assert left() == []
    assert run(GRID) == first

    with Path("de-en.words.tsv").open("a") as file:
        file.write("de3\ten4\n")
    assert left() == ["align", "translation", "translation"]
    assert run(GRID)["Translation", "procrustes", "de:en", 1]["value"] is not None

    moved = shutil.copytree(inputs, inputs.with_name(f"{inputs.name}-moved"))
    assert plan(moved / "grid.toml", "out", None)[2] == []


def test_a_change_to_the_code_redoes_every_step(run, monkeypatch):
    run(GRID)
    read = Path.read_bytes
    edited = {"procrustes.py": b"# edited"}
    with monkeypatch.context() as patch:
        patch.setattr(Path, "read_bytes", lambda path: read(path) + edited.get(path.name, b""))
        code_version.cache_clear()
        assert left().count("align") == 2
    code_version.cache_clear()
    assert left() == []


def test_a_failed_cell_is_reported_and_the_others_go_on(cli, inputs):
    Path("bad.vec").write_text("2 16\nword 1 2\n")
    broken = (
        '[[system]]\nname = "broken"\nalign = "vecmap"\nvectors = ["de=bad.vec", "en=en.vec"]\n'
    )
    Path("grid.toml").write_text(TOP + broken + ALIGNED + TRANSLATION)
    finished = cli("experiment", "grid.toml", "--out", "out")
    assert finished.code == 1
    assert "1 of 3 cells failed" in finished.err
    assert finished.out == Path("out/tables.md").read_text()
    assert "bad.vec, line 2" in finished.out
    rows = list(csv.DictReader(Path("out/tables.csv").read_text().splitlines()))[:3]
    assert [(row["failed"], bool(row["mean"])) for row in rows] == [
        ("1", False),
        *[("0", True)] * 2,
    ]
    assert left() == ["align", "translation"]

    shutil.copy("de.vec", "bad.vec")
    assert "failed" not in cli("experiment", "grid.toml", "--out", "out", check=True).out


def test_ctrl_c_keeps_the_finished_steps(run, monkeypatch):
    def interrupted(out, method, **settings):
        if method == "least-squares":
            raise KeyboardInterrupt
        align(out, method=method, **settings)

    align = actions.align
    monkeypatch.setattr(actions, "align", interrupted)
    with pytest.raises(KeyboardInterrupt):
        run(GRID)
    assert left() == ["align", "translation"]


def test_a_step_that_killed_the_last_run_goes_last(run, caplog):
    Path("grid.toml").write_text(GRID)
    store, _, steps = plan("grid.toml", "out", None)
    store.create()
    (store.steps / f"{steps[0].key}.running").touch()
    with caplog.at_level("INFO", "isogloss"):
        run(GRID)
    done = [message.split(": ", 1)[1] for message in caplog.messages if " done: " in message]
    assert done == [step.title for step in steps[2:] + steps[:2]]


def test_warnings_stay_beside_the_tables(run):
    for _ in range(2):
        run(GRID.replace("de-en.words", "de-en.seed"))
        assert "also in the training dictionary" in Path("out/tables.md").read_text()


def test_a_dry_run_lists_steps_and_writes_nothing(cli, inputs):
    Path("grid.toml").write_text(GRID)
    lines = cli("experiment", "grid.toml", "--dry-run", check=True).out.splitlines()
    assert (len(lines), lines[0]) == (4, "align procrustes on de:en, seed 1")
    assert not Path("grid-results").exists()


def test_a_folder_that_holds_something_else_is_refused(run):
    with pytest.raises(isogloss.InputError, match="not an experiment's folder"):
        run(GRID, out="planted")


TRAINED = """
languages = ["toy:en"]
seeds = [1, 2]
[defaults.train]
corpus = ["en=en.txt", "toy=toy.txt"]
dictionary = "toy:en=pairs.tsv"
exclude = "toy:en=held.tsv"
dim = 32
epochs = 1
window = 3
negative = 3
sample = 0.01
[[system]]
train = "skipgram"
aligner = ["vecmap", "procrustes"]
[[system]]
train = "joint-align"
aligner = "procrustes"
[[system]]
train = ["joint", "duong"]
[[test]]
task = "translation"
dictionary = "toy:en=held.tsv"
scores = "mrr"
[stats]
corpus = ["en=en.txt", "toy=toy.txt"]
dictionary = "toy:en=pairs.tsv"
"""


def test_rows_share_their_training_and_still_equal_train(run, monkeypatch):
    trainings = mock.Mock(wraps=models.run_epochs)
    monkeypatch.setattr(models, "run_epochs", trainings)
    data = generate(2000)
    for code, sentences in data.corpora.items():
        Path(f"{code}.txt").write_text("\n".join(sentences))
    write_table(Path("pairs.tsv"), data.dictionary + data.held_out)
    write_table(Path("held.tsv"), data.held_out)
    cells = run(TRAINED)
    assert [cell["error"] for cell in cells.values() if cell["error"]] == []
    # For each seed: a skip-gram for each language, one joint model and duong.
    assert trainings.call_count == 2 * 4

    settings = {"dim": 32, "epochs": 1, "window": 3, "negative": 3, "sample": 0.01, "threads": 1}
    # A joint model takes its corpora in the order of their codes, to serve both directions.
    files = {"en": "en.txt", "toy": "toy.txt"}, {"toy:en": "pairs.tsv"}
    for row, method in {
        "skipgram, procrustes": {"method": "skipgram", "aligner": "procrustes"},
        "joint-align": {"method": "joint-align", "aligner": "procrustes"},
        "duong": {"method": "duong"},
    }.items():
        alone = isogloss.train(*files, exclude={"toy:en": "held.tsv"}, seed=2, **settings, **method)
        shared = isogloss.load(cells["Translation", row, "toy:en", 2]["space"])
        np.testing.assert_allclose(shared["toy"].vectors, alone["toy"].vectors, atol=1e-5)

    values = [cells["Translation", "duong", "toy:en", seed]["value"] for seed in (1, 2)]
    figure = f"{statistics.mean(values):.1f} ± {statistics.stdev(values):.1f}"
    assert values[0] != values[1]
    assert figure in Path("out/tables.md").read_text()
    assert "no dictionary" not in Path("out/tables.md").read_text()
    tokens = sum(len(sentence.split()) for sentence in data.corpora["en"])
    assert cells["Data", "en in toy:en", "tokens", None]["value"] == tokens


TRANSLATED = """
languages = ["toy:en"]
[defaults.train]
parallel = ["{source}=toy.txt", "en=en.txt"]
spelling = ["toy=plain", "en=plain"]
dim = 32
epochs = 1
[[system]]
train = ["auto", "skipgram"]
[[system]]
name = "pretrained"
train = "auto"
parallel = "toy:en=both.tsv"
pretrained = "en=hub.vec"
[[test]]
task = "translation"
dictionary = "toy:en=held.tsv"
[stats]
parallel = "toy:en=both.tsv"
"""


def test_parallel_text_and_a_pretrained_hub_are_inputs_as_in_train(run, toy):
    lines = [(pair.text("toy"), pair.text("en")) for pair in toy.parallel]
    write_table(Path("both.tsv"), lines)
    write_table(Path("held.tsv"), toy.held_out)
    for code, side in zip(("toy", "en"), zip(*lines, strict=True), strict=True):
        Path(f"{code}.txt").write_text("\n".join(side))
    rows = np.random.default_rng(0).standard_normal((len(toy.dictionary), 8))
    hub = [[word, *row] for (_, word), row in zip(toy.dictionary, rows, strict=True)]
    write_table(Path("hub.vec"), hub)
    cells = run(TRANSLATED)
    assert [cell["error"] for cell in cells.values() if cell["error"]] == []
    for row, given in {
        "skipgram": {"method": "skipgram"},
        "pretrained": {"pretrained": {"en": "hub.vec"}},
    }.items():
        alone = isogloss.train(parallel={"toy:en": lines}, dim=32, epochs=1, threads=1, **given)
        made = isogloss.load(cells["Translation", row, "toy:en", 1]["space"])
        np.testing.assert_allclose(made["toy"].vectors, alone["toy"].vectors, atol=1e-5)
    tokens = alone.metadata["tokens"]["en"]
    assert cells["Data", "en in toy:en", "tokens", None]["value"] == tokens

    write_table(Path("hub.vec"), hub[1:])
    assert left() == ["train", "translation"]
