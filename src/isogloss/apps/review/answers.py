"""What the page shows of a project, as plain data."""

from typing import Any

from isogloss.apps.review import journal, queue
from isogloss.apps.review.advisor import Trained
from isogloss.apps.review.files import MAX_FILE_BYTES
from isogloss.apps.review.project import Project
from isogloss.apps.review.wording import plain, plain_reason, with_names
from isogloss.core.errors import InputError
from isogloss.formats.languages import shown_name
from isogloss.methods.auto.verdict import verdict_of
from isogloss.tasks.gloss.glosser import Glosser
from isogloss.tasks.gloss.layout import as_html, as_object

MAX_GLOSSED = 20_000
"""Characters."""


def status(project: Project, tab: str) -> dict[str, Any]:
    learner, job = project.learner, project.job and project.job.describe()
    verdict = learner and _verdict(learner.trained)
    with project.database.transaction() as tables:
        tally = queue.tally(tables)
        undo, redo = (journal.next_action(tables, tab, redo) for redo in (False, True))
    codes = project.database.setting("languages")
    if job and project.job:
        is_measured = job["kind"] == "train" and verdict and verdict["score"]
        outdated = project.job.forecasts if is_measured else ()
        job["warnings"] = [with_names(e, codes) for e in job["warnings"] if e not in outdated]
        job["error"] = with_names(job["error"], codes)
    return {
        "project": project.name,
        "languages": codes,
        "names": codes and [*map(shown_name, codes)],
        "verdict": verdict,
        "demo": project.database.setting("demo", False),
        "ready": project.learner is not None,
        "job": job,
        "tally": tally,
        "undo": undo,
        "redo": redo,
        "parts_of_speech": learner and learner.trained.parts_of_speech,
        "learning": learner and learner.describe(),
    }


def setup(project: Project) -> dict[str, Any]:
    setting, files = project.database.setting, project.surveyed()
    used = setting("trained_on") or setting("prepared", {}).get("files")
    for each in files:
        each["is_new"] = used is not None and each["fingerprint"] not in used
        each["problem"] = with_names(each["problem"], project.pair)
    return {
        "folder": str(project.folder),
        "trains": project.trains,
        "files": files,
        "unfinished": setting("unfinished", False),
        "renamed": project.learner and project.learner.trained.pair != project.pair,
        "pretrained": project.database.setting("pretrained", ""),
        "reading": project.reading,
        "max_file_bytes": MAX_FILE_BYTES,
    }


def _verdict(trained: Trained) -> dict[str, Any] | None:
    """What training found of the space. Only `auto` says, and only towards its hub."""
    notes, (source, target) = trained.space.metadata, trained.pair
    score = notes.get("held_out", {}).get(f"{source}:{target}")
    if not (score or (notes.get("hub") == target and source in notes.get("verdicts", ()))):
        return None
    found = verdict_of(trained.space, source, target, score)
    return {key: plain(value) for key, value in found.items()} | {"score": score}


def gloss(project: Project, text: str, side: int) -> dict[str, Any]:
    if len(text) > MAX_GLOSSED:
        raise InputError(f"That is over the limit of {MAX_GLOSSED:,} characters. Paste less.")
    pair = project.advisor.pair
    glosser = Glosser(project.advisor.space, pair[side], pair[1 - side])
    sentences = list(filter(None, glosser(text.splitlines())))
    shown = [
        [each | {"evidence": [*map(plain_reason, each["evidence"])]} for each in found["glosses"]]
        for found in (as_object("", sentence) for sentence in sentences)
    ]
    return {"sentences": shown, "page": "\n".join(as_html(sentences, pair[side], pair[1 - side]))}
