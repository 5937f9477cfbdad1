"""A review project: a folder with its files, its database, and a space or the way to one."""

import hashlib
import logging
import secrets
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

import isogloss
from isogloss.apps.review import (
    contents,
    database,
    decisions,
    journal,
    preparing,
    proofreading,
    queue,
    training,
)
from isogloss.apps.review.advisor import Advisor
from isogloss.apps.review.files import SIDES, Files, keep_private
from isogloss.apps.review.jobs import Job
from isogloss.apps.review.journal import Changed, ConflictError
from isogloss.apps.review.learner import Learner, lessons_in
from isogloss.apps.review.lessons import without
from isogloss.apps.review.survey import Survey
from isogloss.apps.review.texts import Texts
from isogloss.core import progress
from isogloss.core.errors import InputError
from isogloss.core.threads import limited_to
from isogloss.space.space import load
from isogloss.space.storage import SPACE
from isogloss.store.files import locked
from isogloss.store.outputs import Output
from isogloss.tasks.proofread.verb import proofread_rows
from isogloss.text.lexicon import LanguagePair, check_codes, language_pair
from isogloss.version import __version__

logger = logging.getLogger(__name__)

_OPEN = "is already open. Use that page, or stop it first."
_SAMPLES = 4


def _is_project(folder: Path) -> bool:
    """A first start that was killed may have left only its lock."""
    return (folder / database.NAME).is_file() or not any(folder.glob("[!.]*"))


PROJECT = Output("a space or a review project", _is_project, is_folder=True)


class Project:
    """Until its queue has been prepared, a project has no ``learner`` and only takes files."""

    def __init__(self, folder: Path, threads: int | None = None) -> None:
        self.folder, self._threads = folder.resolve(), threads
        PROJECT.check(self.folder)
        copies = self.folder / "files"
        with ExitStack() as held:
            try:
                self.folder.mkdir(0o700, parents=True, exist_ok=True)
                held.enter_context(locked(self.folder, busy=_OPEN))
                keep_private(self.folder)
                self.database = database.Database(self.folder / database.NAME, not copies.exists())
                held.enter_context(closing(self.database))
                copies.mkdir(exist_ok=True)  # From now on, an empty database is a damaged one.
            except (OSError, sqlite3.Error) as error:
                raise InputError(f"{self.folder} cannot hold a project: {error}.") from None
            keep_private(self.folder)
            self._held = held.pop_all()
        self.files = Files(copies, self.database)
        if not self.database.setting("name"):  # By which a browser knows its unsaved typing.
            self.database.set(name=secrets.token_hex(8))
        self.name: str = self.database.setting("name")
        self.job: Job | None = None
        self.learner: Learner | None = None
        self.reading: dict[str, Any] | None = None
        self._survey, self._setting_up = Survey(self.files), threading.RLock()

    @property
    def pair(self) -> LanguagePair:
        if not (codes := self.database.setting("languages")):
            raise InputError("Name the two languages first.")
        return language_pair(codes)

    @property
    def space_pair(self) -> LanguagePair:
        """The languages as the space names them. They may have been renamed since."""
        return language_pair(self.database.setting("space_languages") or self.pair)

    @property
    def space_folder(self) -> Path:
        own = self.database.setting("own_space", "space")
        return (self.folder / self.database.setting("space", own)).resolve()

    @property
    def trains(self) -> bool:
        """A space from outside the project is only ever read."""
        return self.database.setting("space") is None

    @property
    def advisor(self) -> Advisor:
        return self._ready().advisor

    @property
    def texts(self) -> Texts:
        return self._ready().texts

    def _ready(self) -> Learner:
        if not self.learner:
            raise InputError("There is nothing to review yet. Choose files, and train on them.")
        return self.learner

    def use_space(self, folder: Path) -> None:
        """Refuse a space that does not fit, so that the project keeps the one that it had."""
        if self.trains and self.has_space:
            raise InputError(f"{self.folder} has a space of its own. Choose another --project.")
        codes = SPACE.peek(folder).get("languages", ())
        if lacked := [each for each in self.database.setting("languages", ()) if each not in codes]:
            raise InputError(f"{self.folder} is a project of {lacked[0]}, which {folder} lacks.")
        beside = folder.resolve().parent == self.folder.parent  # Then they can be moved together.
        self.database.set(space=f"../{folder.resolve().name}" if beside else str(folder.resolve()))

    def name_languages(self, source: str, target: str) -> None:
        check_codes([source, target])
        if source == target:
            raise InputError("Name two different languages.")
        if self.database.setting("prepared") and self.pair != (source, target):
            with self.database.transaction() as tables:
                is_turned = source == self.pair[1] and decisions.standing(tables)
            if is_turned or not self.trains:
                raise InputError(f"This project is from {' to '.join(self.pair)}. Start another.")
            self.database.set(space_languages=self.space_pair)
        self.database.set(languages=[source, target])

    def build_on(self, model: str) -> None:
        """Name a pretrained model of the gloss language, or with "" none."""
        if not self.trains:
            raise InputError("This project's space is already trained, so it takes no model.")
        self.database.set(pretrained=model.strip())

    @contextmanager
    def changing(self) -> Iterator[Files]:
        """Hold the inputs for a change, which outdates what was read."""
        with self._setting_up:
            self._check_idle()
            self.job = self.reading = None
            yield self.files

    def surveyed(self) -> list[dict[str, Any]]:
        """Guess what each new file is, and describe them all."""
        with self._setting_up:
            return self._survey.settle(self.pair) if self.database.setting("languages") else []

    def change(self, how: Callable[[sqlite3.Connection], Changed]) -> list[queue.Row]:
        """Store what a person did, and learn from it. Return the cards that it changed."""
        spell = self.advisor.languages[0].spell
        with self.database.transaction() as tables:
            changed = how(tables)
            rows = decisions.show(tables, changed.keys, spell) if changed.topic == "entry" else []
        if self.learner and changed.topic != "finding":
            self.learner.notice(changed)
        return rows

    def turn(self, tab: str, action: int, redo: bool) -> list[queue.Row]:
        try:
            return self.change(lambda tables: journal.turn(tables, tab, action, redo))
        except ConflictError:
            with self.database.transaction() as tables:
                journal.let_go(tables, action)
            raise

    def _check_idle(self) -> None:
        if self.job and self.job.running:
            raise InputError("The files are in use. Wait for that work to end, or stop it.")

    def start(self, kind: str) -> Job:
        """Start to "read" the files, or to "train" on them. With a space, "open" it as it was
        left, "index" the files as they now are, or "proofread" them.
        """
        works: dict[str, Callable[[], None]] = {
            "read": self._read,
            "train": self._train,
            "open": self._open,
            "proofread": self._proofread,
            "index": lambda: self._open(self.files.fingerprint()),
        }

        def work() -> None:
            with limited_to(self._threads):
                works[kind]()

        with self._setting_up:
            self._check_idle()
            self.job = Job(kind, work)
            return self.job

    def close(self) -> None:
        if self.job:
            self.job.stop()
            self.job.wait(5)
        if self.learner:
            self.learner.close()
        self._held.close()

    def _inputs(self) -> training.Inputs:
        self.surveyed()
        given = training.from_files(self.files, self.pair, self.database.setting("pretrained"))
        return given | {"threads": self._threads} | self.database.setting("training", {})

    def _read(self) -> None:
        inputs = self._inputs()
        pairs = [both for both in (inputs["parallel"] or {}).get(self.pair, ()) if all(both)]
        self.reading = isogloss.check(**inputs) | {
            "sentence_pairs": len(pairs),
            "samples": pairs[:: len(pairs) // _SAMPLES + 1],
        }

    def _train(self) -> None:
        if self.trains:
            inputs, learner = self._inputs(), self.learner
            with self.database.transaction() as tables:
                lessons = lessons_in(tables, self.pair)
            fits = learner.advisor.can_place if learner else bool
            taught = training.add_lessons(inputs, self.pair, lessons, fits)
            # Until the new space is saved, the old one may still list what it was taught.
            self.database.set(unfinished=True, taught=self.database.setting("taught", []) + taught)
            out = self.space_folder
            if self.space_pair != self.pair:  # No space may replace one of other languages.
                out = self.folder / f"space-{secrets.token_hex(2)}"
            isogloss.train(**inputs, out=out)
            self.database.set(own_space=out.name, space_languages=self.pair, taught=taught)
            self.database.set(unfinished=False, trained_on=self.files.fingerprint())
            keep_private(self.folder)
        self._open(self.files.fingerprint())
        self.reading = None

    def _proofread(self) -> None:
        self.surveyed()
        with progress.task("Proofreading"):
            if not (rows := list(contents.translated(self.files, self.pair))):
                raise InputError("There is no translated text. Add one under Project.")
            result = proofread_rows(rows, self.space_pair, self.advisor.trained.space)
        proofreading.store(self.database, result, self.translations())

    def translations(self) -> list[Any]:
        """What changes when any translated text does."""
        return [each.fingerprint for each in self.files.of(*SIDES, "both_sides")]

    def _open(self, files: list[Any] | None = None) -> None:
        """Load the space. Build the queue and the sentences anew if it or ``files`` changed."""
        whole, pair = load(self.space_folder), self.space_pair
        space = without(whole, pair, self.database.setting("taught", []))
        manifest = hashlib.sha256((self.space_folder / SPACE.manifest).read_bytes()).hexdigest()
        made, prepared = [manifest, __version__], self.database.setting("prepared", {})
        if prepared.get("space") != made or files not in (None, sorted(prepared["files"])):
            try:
                self.surveyed()
                preparing.index_sentences(self.database, self.files, self.pair, whole, pair)
            except InputError as error:
                if files is not None or not prepared:
                    raise
                logger.warning("%s The sentences stay as they were.", error)  # So it still opens.
            proposed = preparing.find_cards(self.database, space, pair)
            if self.learner:
                self.learner.close()
            preparing.fill_queue(self.database, proposed, space[pair[0]].spell)
            self.database.set(prepared={"space": made, "files": self.files.fingerprint()})
        elif self.learner:
            self.learner.close()
        learner = Learner(self.database, space, pair)
        try:
            with progress.task("Learning from your decisions"):
                learner.step()
        finally:  # The queue is whole by now, so a stop only cuts the wait short.
            self.learner = learner
            learner.start()

    @property
    def has_space(self) -> bool:
        return not self.trains or SPACE.is_at(self.space_folder)
