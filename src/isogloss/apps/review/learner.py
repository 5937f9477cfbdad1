"""Learns from the decisions in the background, and keeps the queue's suggestions current."""

import logging
import threading
import time
from functools import partial
from itertools import islice
from sqlite3 import Connection
from typing import Any

from isogloss.apps.review import concordance, corrections, decisions, queue
from isogloss.apps.review.advisor import Advisor, Trained
from isogloss.apps.review.database import Database
from isogloss.apps.review.families import Families
from isogloss.apps.review.journal import Changed
from isogloss.apps.review.lessons import Lessons
from isogloss.apps.review.texts import Texts
from isogloss.core.threads import limited_to
from isogloss.space.space import Space
from isogloss.text.lexicon import LanguagePair, language_pair

logger = logging.getLogger(__name__)

_CARDS_PER_STEP = 25
_HEAD = 100  # Waiting cards that get new suggestions, besides those that were changed.
_PAUSE = 0.7  # Seconds without a decision before work goes on, so that fast keys stay fast.


class Learner:
    """``advisor`` is replaced whenever it has learned. ``rounds`` counts the changes to show."""

    def __init__(self, database: Database, space: Space, pair: LanguagePair) -> None:
        self._database = database
        self.rounds, self.error = 0, ""
        self._outdated: dict[str, None] = {}
        self._lock, self._wanted = threading.Lock(), threading.Event()
        self._closed, self._quiet_from = False, 0.0
        families = [Families(space, pair[side], partial(self._words, side)) for side in (0, 1)]
        stored = database.setting("capitals", [{}, {}]), database.setting("bases", {})
        self.trained = Trained(space, pair, families, *stored)
        self.advisor = Advisor(self.trained, Lessons())
        self.texts = Texts(database, language_pair(database.setting("languages")), self.advisor)
        with database.transaction() as tables:
            decided = decisions.standing(tables)
        waiting = [word for word, each in decided.items() if each.state != "accepted"]
        self._news = [Changed("entry", waiting)]

    def _words(self, side: int) -> list[str]:
        with self._database.transaction() as tables:
            return concordance.vocabulary(tables, side) + ([] if side else queue.spellings(tables))

    def describe(self) -> dict[str, Any]:
        busy = bool(self._news or self._outdated) and not self.error
        return {"busy": busy, "rounds": self.rounds, "error": self.error}

    def start(self) -> None:
        self._wanted.set()
        threading.Thread(target=self._work, daemon=True).start()

    def notice(self, changed: Changed) -> None:
        """Learn soon from what was just changed."""
        self._quiet_from = time.monotonic() + _PAUSE
        if changed.topic == "sentence":
            self.texts.glossing.notice(changed)
        self._news.append(changed)
        self._wanted.set()

    def close(self) -> None:
        self._closed = True
        self._wanted.set()
        with self._lock:
            pass

    def _work(self) -> None:
        while self._wanted.wait() and not self._closed:
            if (pause := self._quiet_from - time.monotonic()) > 0:
                time.sleep(pause)
                continue
            self._wanted.clear()
            with limited_to(1):  # The other cores are for the page, and for the person.
                if self.step():
                    self._wanted.set()

    def step(self) -> bool:
        """Do a little of the most urgent work, and return whether there was any."""
        with self._lock:
            if self._closed or not (self._news or self._outdated):
                return False
            try:
                if self._news:
                    self._learn()
                else:
                    self._rank()
            except Exception as error:  # No caller is there to catch it, so the page is told.
                logger.exception("learning from the decisions failed: %r", error)
                self.error = f"Your decisions are saved, but could not be learned from ({error})."
                return False
            return True

    def _learn(self) -> None:
        news = self._news[:]
        with self._database.transaction() as tables:
            lessons, head = lessons_in(tables, self.trained.pair), queue.most_useful(tables, _HEAD)
        advisor = Advisor(self.trained, lessons, self.advisor)
        advisor.for_cards(head[:1])  # So that no request has to wait for its first answer.
        self.texts.glossing.follow(advisor)
        self.advisor = advisor
        words = [key for each in news if each.topic == "entry" for key in each.keys]
        words += [word for word, _ in lessons.glossed[-_HEAD:]] + [row["word"] for row in head]
        self._outdated, self.error = dict.fromkeys(words) | self._outdated, ""
        del self._news[: len(news)]
        self.rounds += not self._outdated

    def _rank(self) -> None:
        words, spell = (
            list(islice(self._outdated, _CARDS_PER_STEP)),
            self.advisor.languages[0].spell,
        )
        with self._database.transaction() as tables:
            rows = filter(None, (queue.find(tables, word, spell(word)) for word in words))
            cards = [row for row in rows if row["state"] != "accepted" and row["kind"] != "form"]
        lists = self.advisor.for_cards(cards)
        with self._database.transaction() as tables:
            for card, found in zip(cards, lists, strict=True):
                queue.suggest(tables, card["word"], *(found[0][:2] if found else ("", None)))
        self.rounds += len(words) == len(self._outdated)
        for word in words:
            del self._outdated[word]


def lessons_in(tables: Connection, pair: LanguagePair) -> Lessons:
    return Lessons.of(pair, decisions.standing(tables), corrections.standing(tables))
