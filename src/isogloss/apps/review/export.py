"""What people accepted, and nothing else, as a file for their lexicon."""

from collections.abc import Callable
from sqlite3 import Connection

from isogloss.apps.review import cards, contents, decisions, journal
from isogloss.apps.review.decisions import Decided
from isogloss.apps.review.project import Project
from isogloss.core.errors import InputError
from isogloss.formats.dictionaries.entries import Accepted
from isogloss.formats.dictionaries.write import write_lexicon
from isogloss.formats.field.kinds import LIFT
from isogloss.formats.field.projects import find_project


def export(project: Project, kind: str, report_listed: Callable[[int], object]) -> bytes:
    entries = _merged(_accepted(project))
    if not entries:
        raise InputError("There is nothing to export yet. Accept a word first.")
    for order, file in contents.dictionaries(project.files, project.pair) if kind == "lift" else ():
        if (found := find_project(file)) and found.kind == LIFT:
            if order != project.pair:  # Named writing systems follow the order of the file.
                entries = [each.reversed() for each in entries]
            return write_lexicon(entries, order, kind, file, report_listed)
    return write_lexicon(entries, project.pair, kind)


def _accepted(project: Project) -> list[Accepted]:
    with project.database.transaction() as tables:
        origins, standing = _origins(tables), journal.standing(tables, "entry")
    entries, unfiled = list[Accepted](), list[int]()
    for word, revision, value in standing:
        each = Decided(**value)
        if each.state != "accepted" or each.kind == "misspelling":
            continue
        head, senses = each.headword or word, decisions.senses(each.translation)
        if each.kind == "form" and project.learner and (entry := cards.entry(project, head)):
            kept = project.advisor.senses(project.advisor.languages[0].spell(head))
            head, senses = entry["word"], list(kept if entry["listed"] else entry["senses"])[:1]
        for sense in senses:
            unfiled += [] if each.kind or each.headword else [len(entries)]
            about = each.note, origins[revision].get(sense, sense), word, each.part_of_speech
            entries.append(Accepted(head, sense, *about, tuple(each.forms)))
    if unfiled and project.learner:  # These were accepted as forms, before there were cards.
        filed = project.learner.trained.filer.filed([entries[at] for at in unfiled])
        for at, new in zip(unfiled, filed, strict=True):
            entries[at] = new
    return entries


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
            part_of_speech=max(each.part_of_speech for each in same),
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
    for word, change, value in journal.ever(tables, "entry"):
        if value["state"] != "accepted":
            continue
        before, senses = latest.get(word, {}), decisions.senses(value["translation"])
        gone = (origin for sense, origin in before.items() if sense not in senses)
        latest[word] = origins[change] = {s: before.get(s) or next(gone, s) for s in senses}
    return origins
