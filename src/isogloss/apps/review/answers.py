"""What the page shows of a project, as plain data."""

from typing import Any

from isogloss.apps.review import journal, queue
from isogloss.apps.review.advisor import Trained
from isogloss.apps.review.files import MAX_FILE_BYTES
from isogloss.apps.review.project import Project
from isogloss.apps.review.wording import plain, with_names
from isogloss.formats.languages import shown_name
from isogloss.methods.auto.verdict import verdict_of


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
