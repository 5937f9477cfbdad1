"""The Python functions behind the commands, on data in memory."""

import inspect

import openpyxl
import pytest
from released.interface import commands
from topics import documents

import isogloss

TRAIN, DEV = ({"en": documents("en", 60, seed)} for seed in range(2))


def test_a_classifier_labels_texts_alike_from_memory_and_from_its_file(space, tmp_path):
    file = tmp_path / "topics.json"
    fitted = isogloss.fit_classifier(space, TRAIN, DEV, out=file, seeds=1, threads=1)
    labels, texts = zip(*documents("de", 9, 2), strict=True)
    found = isogloss.label_documents(space, fitted, {"de": [*texts, ""]})
    assert [each.label for each in found] == [*labels, None]
    assert found[-1].document == "document 10"
    assert isogloss.label_documents(space, file, {"de": [*texts, ""]}) == found
    for unusable in (texts, {"de": []}, {"de": ["de1", None]}):
        with pytest.raises(isogloss.InputError):
            isogloss.label_documents(space, fitted, unusable)


def test_induce_writes_the_entries_that_it_returns(space, tmp_path):
    entries = isogloss.induce(space, "de", "en", limit=3, out=tmp_path / "new.tsv")
    assert entries == isogloss.induce(space, "de", "en")[:3]
    written = isogloss.read_dictionary(tmp_path / "new.tsv", ("de", "en"))
    assert list(written) == [(each.word, each.translation) for each in entries]


@pytest.mark.parametrize(
    ("command", "verb"),
    {
        "align": "align",
        "classify fit": "fit_classifier",
        "classify label": "label_documents",
        "compare": "compare",
        "evaluate classification": "evaluate_classification",
        "evaluate similarity": "evaluate_similarity",
        "evaluate translation": "evaluate_translation",
        "evaluate retrieval": "evaluate_retrieval",
        "evaluate fine-tuning": "evaluate_fine_tuning",
        "induce": "induce",
        "mine": "mine",
    }.items(),
)
def test_each_option_of_a_command_is_a_named_argument(command, verb):
    options = {each.name for each in dict(commands())[f"isogloss {command}"].params}
    options -= {"folder", "folders", "dictionary", "as_json", "by_kind"}
    assert options <= inspect.signature(getattr(isogloss, verb)).parameters.keys()


def test_induce_writes_a_workbook_under_that_name(space, tmp_path):
    entries = isogloss.induce(space, "de", "en", out=tmp_path / "new.xlsx")
    header, *rows = openpyxl.load_workbook(tmp_path / "new.xlsx").active.values
    assert header[:2] == ("de", "en")
    assert [row[:2] for row in rows] == [(each.word, each.translation) for each in entries] != []
