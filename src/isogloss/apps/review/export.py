"""What people accepted, and nothing else, as a file for their lexicon."""

from collections.abc import Callable
from sqlite3 import Connection

from isogloss.apps.review import decisions
from isogloss.apps.review.project import Project
from isogloss.core.errors import InputError
from isogloss.formats.dictionaries.entries import Accepted
from isogloss.formats.dictionaries.write import write_lexicon
from isogloss.formats.field.kinds import LIFT
from isogloss.formats.field.projects import find_project


def export(project: Project, kind: str, report_listed: Callable[[int], object]) -> bytes:
    with project.database.transaction() as tables:
        accepted = _accepted(tables)
    entries = [entry for entry, _ in accepted]
    if project.learner:
        filed = project.learner.trained.filer.filed(entries)
        entries = [own if named else new for (own, named), new in zip(accepted, filed, strict=True)]
    entries = _merged(entries)
    if not entries:
        raise InputError("There is nothing to export yet. Accept a word first.")
    for order, file in project.files.tables("dictionary", project.pair) if kind == "lift" else ():
        if (found := find_project(file)) and found.kind == LIFT:
            if order != project.pair:  # Named writing systems follow the order of the file.
                entries = [each.reversed() for each in entries]
            return write_lexicon(entries, order, kind, file, report_listed)
    return write_lexicon(entries, project.pair, kind)


def _accepted(tables: Connection) -> list[tuple[Accepted, bool]]:
    """Each sense, and whether the person has named its headword."""
    origins, accepted = _origins(tables), []
    for each in (each for each in decisions.standing(tables) if each["state"] == "accepted"):
        for sense in decisions.senses(each["translation"]):
            pair = each["headword"] or each["word"], sense
            entry = Accepted(*pair, each["note"], origins[each["id"]][sense], each["word"])
            accepted.append((entry, bool(each["headword"])))
    return accepted


def _merged(entries: list[Accepted]) -> list[Accepted]:
    """Several forms may have one headword. It keeps the capitals with which it was accepted."""
    written = {e.word.casefold(): e.word for e in sorted(entries, key=lambda e: not e.forms)}
    pairs: dict[tuple[str, str], list[Accepted]] = {}
    for each in entries:
        word = written[each.word.casefold()] if each.forms else each.word
        pairs.setdefault((word, each.translation), []).append(each._replace(word=word))
    return [
        same[0]._replace(
            note="; ".join(dict.fromkeys(each.note for each in same if each.note)),
            forms=tuple(dict.fromkeys(form for each in same for form in each.forms)),
        )
        for same in pairs.values()
    ]


def _origins(tables: Connection) -> dict[int, dict[str, str]]:
    """The senses of each change, with what they first were. A new one corrects one that went.

    Changes that were undone count too, since they may have been exported.
    """
    origins: dict[int, dict[str, str]] = {}
    latest: dict[str, dict[str, str]] = {}
    select = "SELECT id, word, translation FROM changes WHERE state = 'accepted' ORDER BY id"
    for change, word, translation in tables.execute(select):
        before, senses = latest.get(word, {}), decisions.senses(translation)
        gone = (origin for sense, origin in before.items() if sense not in senses)
        latest[word] = origins[change] = {s: before.get(s) or next(gone, s) for s in senses}
    return origins
