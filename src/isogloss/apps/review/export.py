"""What people accepted, and nothing else, as a file for their lexicon."""

from isogloss.apps.review import decisions
from isogloss.apps.review.project import Project
from isogloss.core.errors import InputError
from isogloss.formats.dictionaries.write import Accepted, write_lexicon
from isogloss.formats.field.kinds import LIFT
from isogloss.formats.field.projects import find_project


def export(project: Project, kind: str) -> bytes:
    with project.database.transaction() as tables:
        accepted = [each for each in decisions.standing(tables) if each["state"] == "accepted"]
    if not accepted:
        raise InputError("There is nothing to export yet. Accept a word first.")
    notes: dict[tuple[str, str], list[str]] = {}  # Several forms may have been given one headword.
    for each in accepted:
        for sense in decisions.senses(each["translation"]):
            notes.setdefault((each["headword"] or each["word"], sense), []).append(each["note"])
    entries = [
        Accepted(*pair, "; ".join(filter(None, dict.fromkeys(texts))))
        for pair, texts in notes.items()
    ]
    for order, file in project.files.tables("dictionary", project.pair) if kind == "lift" else ():
        if (found := find_project(file)) and found.kind == LIFT:
            if order != project.pair:  # Named writing systems follow the order of the file.
                entries = [Accepted(sense, word, note) for word, sense, note in entries]
            return write_lexicon(entries, order, kind, file)
    return write_lexicon(entries, project.pair, kind)
