"""`tag fit`, `tag label` and `evaluate tagging`, from files."""

import json

import pytest

FIT = "tag fit space --train en=en.txt --to toy --out new.tagger"
LABEL = "tag label space --tagger names.tagger --documents toy=text.txt"
SCORE = "evaluate tagging space --test toy=toy.txt"


@pytest.fixture(scope="module")
def folder(tmp_path_factory, noise_space, annotated, lines, taggers):
    folder = tmp_path_factory.mktemp("tag")
    noise_space.save(folder / "space")
    taggers["names"].save(folder / "names.tagger")
    names = annotated["names"]
    columns = {"en": names["en"][:300], "toy": names["toy"][700:], "pos": annotated["pos"]["toy"]}
    for name, sentences in columns.items():
        text = "\n".join("".join(f"{a} {b}\n" for a, b in each) for each in sentences)
        (folder / f"{name}.txt").write_text(text)
    for code in names:
        (folder / f"{code}.lines").write_text("\n".join(lines("names", code, 300, 700)))
    (folder / "text.txt").write_text("wa Rekasinu  Lomilomi dedi, Sikakanu de.\n\nwa\n")
    (folder / "broken.txt").write_text("a O\nb\nc B-PER\n")
    return folder


@pytest.fixture
def run(cli, folder, monkeypatch):
    monkeypatch.chdir(folder)
    return lambda line, **options: cli(*line.split(), **options)


def test_fit_saves_what_python_fits_and_evaluate_scores_it(run, folder):
    parallel = "--parallel toy=toy.lines --parallel en=en.lines --threads 1"
    assert "Dev span F1 in en 100.0" in run(f"{FIT} {parallel} --dev en=en.txt", check=True).err
    new, old = (
        run(f"{SCORE} --tagger {x}.tagger --json", check=True).out for x in ("new", "names")
    )
    assert new == old and json.loads(new)["f1"] > 95
    table = run(f"{SCORE} --train en=en.txt --corpus toy=toy.lines {parallel}", check=True).out
    assert [row.split()[-1] for row in table.splitlines()[:4]] == ["count", "300", "300", "600"]
    assert "train:en=300|parallel:400|corpus:400" in table


def test_label_refuses_another_language_but_not_one_line_of_it(run, folder, lines):
    label = LABEL.replace("text.txt", "other.txt") + " --json"
    (folder / "other.txt").write_text("\n".join(lines("pos", "en", 20)))
    assert "other.txt does not seem to be in toy" in run(label).error
    mixed = ["это совсем другой язык Sikakanu", *lines("names", "toy", 20)]
    (folder / "other.txt").write_text("\n".join(mixed), encoding="utf-8")
    result = run(label, check=True)
    foreign, own, *_ = map(json.loads, result.out.splitlines())
    assert foreign["tags"] == ["O"] * 5 and "B-PER" in own["tags"]
    assert "get no answer" in result.err


def test_label_writes_utf_8_to_a_file_but_not_over_its_input(run, folder):
    (folder / "marks.txt").write_text("wa Rekasiŋu dedi\n", "utf-8")
    label = LABEL.replace("text.txt", "marks.txt")
    for _ in "first", "again":
        assert run(f"{label} --out marks.conllu", check=True).out == ""
    assert (folder / "marks.conllu").read_text("utf-8").splitlines() == run(label).out.splitlines()
    assert "is also an input" in run(f"{label} --out marks.txt").error


def test_label_reads_scripture_without_its_markers(run, folder):
    (folder / "book.usfm").write_text("\\id MAT\n\\c 1\n\\v 1 wa Rekasinu dedi\n")
    printed = run(LABEL.replace("text.txt", "book.usfm") + " --json", check=True).out
    assert json.loads(printed)["tokens"] == ["wa", "Rekasinu", "dedi"]


def test_fit_refuses_shuffled_parallel_text(run, folder, lines):
    (folder / "sorted.lines").write_text("\n".join(sorted(lines("names", "en", 300, 700))))
    parallel = "--parallel toy=toy.lines --parallel en=sorted.lines"
    assert "toy:en do not correspond" in run(f"{FIT} {parallel}").error


def test_label_prints_a_json_object_for_each_line(run):
    first, blank, last = map(json.loads, run(f"{LABEL} --json", check=True).out.splitlines())
    assert first["tokens"] == ["wa", "Rekasinu", "Lomilomi", "dedi", ",", "Sikakanu", "de", "."]
    assert first["tags"] == ["O", "B-PER", "I-PER", "O", "O", "B-LOC", "O", "O"]
    assert first["offsets"][1:5] == [[3, 11], [13, 21], [22, 26], [26, 27]]
    assert (blank["tokens"], last["tokens"]) == ([], ["wa"])
    spaced = json.loads(run(f"{LABEL} --json --pretokenized", check=True).out.splitlines()[0])
    assert spaced["tokens"][3:] == ["dedi,", "Sikakanu", "de."]


def test_what_label_prints_can_be_corrected_and_read_again(run, folder):
    (folder / "labelled.conllu").write_text(run(LABEL, check=True).out)
    line = "evaluate tagging space --tagger names.tagger --test toy=labelled.conllu --json"
    scores = json.loads(run(line, check=True).out)
    assert (scores["f1"], scores["tokens"]) == (100, 9)
    assert "is CoNLL-U" in run(LABEL.replace("text.txt", "labelled.conllu")).error


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (FIT.replace("en.txt", "broken.txt"), "broken.txt, line 2"),
        (FIT.replace("new.tagger", "en.txt"), "en.txt is also an input"),
        (FIT.replace("--to toy", "--to de"), "no language 'de'"),
        (f"{FIT} --train toy=pos.txt", "pos.txt, line 1: the tag"),
        (f"{FIT} --corpus de=text.txt", "give corpus in en or toy"),
        (f"{FIT} --parallel toy=toy.lines --parallel de=en.lines", "parallel text is toy:de"),
        (f"{FIT} --seed -1", "--seed"),
        (LABEL.replace("toy=", "de="), "the tagger is for en and toy"),
        (LABEL.replace("names.tagger", "en.txt"), "not a tagger"),
        (LABEL.replace("text.txt", "missing.txt"), "no such file"),
        (SCORE, "either --tagger"),
        (f"{SCORE} --tagger names.tagger --epochs 3", "--epochs is an option of --encoder"),
        (SCORE.replace("toy.txt", "pos.txt") + " --tagger names.tagger", "another tag set"),
    ],
)
def test_a_mistake_gets_one_message(run, line, message):
    assert message in run(line).error
