"""Reading an experiment file."""

import re
import shutil
import tomllib
from pathlib import Path

import pytest

from isogloss import InputError
from isogloss.research.experiments.grid import read_experiment
from isogloss.research.experiments.steps import HubModel, Step, in_order

GRID = """
languages = ["de:en"]
[[system]]
align = "procrustes"
vectors = ["de=de.vec", "en=en.vec"]
dictionary = "de:en=de-en.seed.tsv"
[[test]]
task = "translation"
dictionary = "de:en=de-en.words.tsv"
"""
ALIGN = 'align = "procrustes"\nvectors = ["de=de.vec", "en=en.vec"]'
SEED = '\ndictionary = "de:en=de-en.seed.tsv"'
CORPORA = '\ncorpus = ["de=train.tsv", "en=dev.tsv"]'
TEST = 'task = "translation"\ndictionary = "de:en=de-en.words.tsv"'


@pytest.fixture
def read(inputs):
    def read(text):
        Path("grid.toml").write_bytes(text.encode())
        return read_experiment("grid.toml")

    return read


def test_lists_are_axes_and_name_the_rows(read):
    axes = 'refine = [0, 2]\niterative-normalization = [true, false]\nhub = "{target}"'
    cells = read("seeds = [3, 4]" + GRID.replace(ALIGN, f"{ALIGN}\n{axes}"))
    assert len({cell.step.key for cell in cells}) == 8
    assert (cells[-1].row, cells[-1].seed) == (
        "procrustes, refine 2, no iterative-normalization",
        4,
    )
    assert cells[-1].step.arguments["space"].arguments["hub"] == "en"


def test_a_file_saved_on_windows_names_the_same_steps(read):
    assert read("\ufeff" + GRID.replace("\n", "\r\n"))[0].step.key == read(GRID)[0].step.key


def test_placeholders_are_filled_in_training_settings(read):
    [cell] = read(GRID.replace(ALIGN, f'train = "skipgram"\nhub = "{{source}}"{CORPORA}'))
    assert cell.step.arguments["space"].arguments["hub"] == "de"


def test_a_model_is_named_and_a_space_may_be_saved_in_fewer_bits(read):
    system = f'train = "auto"\npretrained = "en=some/model"\nbits = [8, 16]{CORPORA}'
    spaces = [cell.step.arguments["space"].arguments for cell in read(GRID.replace(ALIGN, system))]
    assert [each["bits"] for each in spaces] == [8, 16]
    assert spaces[0]["pretrained"] == [("en", HubModel("some/model"))]


def test_an_encoder_reads_each_file_once(read):
    test = '[[test]]\ntask = "classification"\ntrain = "en=train.tsv"\ndev = "en=dev.tsv"\n'
    test += 'test = "de=test.tsv"\n'
    system = 'languages = "de:en"\n[[system]]\nencoder = "some/model"\n'
    cells = read(f'{system}{test}{test}centre = true\nname = "centred"')
    actions = [step.action for step in in_order(cell.step for cell in cells)]
    assert actions == ["encode"] * 3 + ["classification"] * 2


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"procrustes"', "procrustes", "not valid TOML: .*line 4"),
        ('languages = ["de:en"]', "", "languages is missing"),
        ("languages", "seed = 2\nlanguages", "unknown key 'seed'. Did you mean seeds"),
        ('"procrustes"', '"procrustus"', r"\[\[system\]\] 1: unknown aligner"),
        ("languages", 'seeds = "1"\nlanguages', "seeds cannot be '1'. Expected `int`, got `str`.$"),
        (TEST, f"{TEST}\nmean = 1", "mean cannot be 1. Expected `bool`"),
        ('"procrustes"', "[]", "align is an empty list"),
        (ALIGN, f"{ALIGN}\nrefin = 2", "no option --refin"),
        (ALIGN, f'{ALIGN}\ntrain = "duong"', "exactly one of"),
        (ALIGN, f"{ALIGN}\nseed = 2", "seeds at the top"),
        (SEED, "", "needs a dictionary"),
        (ALIGN + SEED, f'train = "skipgram"{CORPORA}', "needs a dictionary"),
        (ALIGN + SEED, f'train = "joint-align"{CORPORA}', "needs a dictionary"),
        (ALIGN, f'train = "duong"\ndim = "big"{CORPORA}', "--dim must be"),
        (ALIGN, 'train = "auto"', "give corpus or parallel"),
        (ALIGN, 'train = "auto"\nparallel = "de=train.tsv"', "de has no other side"),
        (ALIGN, 'train = "auto"\nparallel = ["de=rated.tsv", "en=dev.tsv"]', "has 59 lines"),
        (ALIGN, f'train = "auto"\npretrained = "en=gone.vec"{CORPORA}', "gone.vec: no such file"),
        (ALIGN, f'train = "duong"\npretrained = "en=some/model"{CORPORA}', "needs auto"),
        (ALIGN, f'train = "auto"\nspelling = "de=abc"{CORPORA}', "cannot read 'abc'"),
        ("de=de.vec", "de=gone.vec", "gone.vec: no such file"),
        ("de=de.vec", "de.vec", "give vectors, as in"),
        ('"translation"', '"tagging"', r"\[\[test\]\] 1: unknown task"),
        (TEST, f'{TEST}\nscores = "accuracy"', "no score 'accuracy'"),
        (TEST, f'{TEST}\nagainst = "vecmap"', "the rows are procrustes"),
        (TEST, f'{TEST}\nlanguages = "hu:en"', "add hu:en"),
        (TEST, f"{TEST}\n[[test]]\n{TEST}", "two figures for the row"),
        (TEST, 'task = "similarity"\npairs = "en=train.tsv"', "train.tsv, line 1"),
        (TEST, 'task = "similarity"\npairs = "fr=rated.tsv"', "pairs names 'fr'"),
        (f"[[test]]\n{TEST}", "", "nothing to measure"),
    ],
)
def test_mistakes_are_found_before_any_work(read, old, new, message):
    with pytest.raises(InputError, match=f"^grid.toml.*{message}"):
        read(GRID.replace(old, new))


def test_the_file_in_the_manual_makes_the_table_that_it_describes(read):
    page = (Path(__file__).parents[3] / "docs/papers.md").read_text("utf-8")
    for name in ["de.txt", "hu.txt", "en.txt"]:
        shutil.copy("train.tsv", name)
    for name in ["de-en.train", "de-en.test", "hu-en.train", "hu-en.test"]:
        shutil.copy("de-en.seed.tsv", f"{name}.tsv")
    cells = read(re.search("```toml(.*?)```", page, re.DOTALL)[1])
    assert len({(c.row, c.column, c.seed) for c in cells if c.table == "Translation"}) == 4 * 2 * 3
    # One skip-gram for each language, and two sub-word models for each pair, for each seed.
    assert sum(step.action == "train" for step in in_order(c.step for c in cells)) == (3 + 4) * 3


def texts(value):
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from texts(item)
    elif isinstance(value, str):
        yield value


def stand_in(name):
    """A file of `inputs` of the kind that an example's path stands for."""
    if re.search("topics|sib200|mldoc", name):
        return "train.tsv" if "train" in name else "other.tsv"
    return "rated.tsv" if "similarity" in name else "pairs.tsv"


@pytest.mark.parametrize(
    "example", sorted(Path(__file__).parents[3].glob("examples/*.toml")), ids=lambda path: path.name
)
def test_the_examples_are_valid(inputs, example):
    if example.name == "joint-align-paper.toml":
        pytest.importorskip("torch")  # It compares with MUSE.
    Path("pairs.tsv").write_text("hund\tdog\nkatze\tcat\n")
    Path("other.tsv").write_text(Path("train.tsv").read_text().replace("\n", " again\n"))
    content = tomllib.loads(example.read_text())
    paths = {text.partition("=")[2] for text in texts(content) if "=" in text}
    for source, target in (pair.split(":") for pair in content["languages"]):
        for path in paths:
            file = Path("data", path.format(source=source, target=target))
            file.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(stand_in(path), file)
    cells = read_experiment(example, "data")
    assert {":".join(cell.pair) for cell in cells} == set(content["languages"])


def test_a_step_is_redone_for_another_revision_of_a_model(tmp_path, monkeypatch):
    pytest.importorskip("huggingface_hub")
    monkeypatch.setenv("SENTENCE_TRANSFORMERS_HOME", str(tmp_path))
    (folder := tmp_path / "models--some--model/refs").mkdir(parents=True)

    def step(revision):
        (folder / "main").write_text(revision)
        (folder.parent / "snapshots" / revision).mkdir(parents=True, exist_ok=True)
        return Step("encode", {"encoder": HubModel("some/model")}, "")

    first, second, again = (step(revision).key for revision in "aba")
    assert first == again != second
    assert step("a").arguments_in(tmp_path) == {"encoder": "some/model"}
