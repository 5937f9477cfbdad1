"""Keeps the queue's suggestions current, in the background: ranks its words, and learns."""

import logging
import threading
import time
from collections.abc import Iterable
from functools import partial
from itertools import islice
from typing import Any

from isogloss.apps.review import concordance, decisions, queue
from isogloss.apps.review.advisor import Advisor, Trained
from isogloss.apps.review.database import Database
from isogloss.apps.review.families import Families
from isogloss.core.threads import limited_to
from isogloss.space.space import Space
from isogloss.text.lexicon import LanguagePair

logger = logging.getLogger(__name__)

_WORDS_PER_STEP = 100
_HEAD = 200  # Waiting words that get new suggestions, besides the forms of those decided.
_PAUSE = 0.7  # Seconds without a decision before work goes on, so that fast keys stay fast.


class Learner:
    """``advisor`` is replaced whenever it has learned. ``rounds`` counts the changes to show."""

    def __init__(self, database: Database, space: Space, pair: LanguagePair) -> None:
        self._database = database
        self.rounds, self.error = 0, ""
        self._news: list[str] = []
        self._outdated: dict[str, None] = {}
        self._lock, self._wanted = threading.Lock(), threading.Event()
        self._closed, self._quiet_from = False, 0.0
        with database.transaction() as tables:
            self._unranked, decided = queue.unranked(tables), decisions.standing(tables)
        families = [Families(space, pair[side], partial(self._words, side)) for side in (0, 1)]
        self.trained = Trained(space, pair, families, database.setting("capitals", [{}, {}]))
        self.advisor = Advisor(self.trained)
        self._news += [each["word"] for each in decided[-1:]]  # All are learned with the last.

    def _words(self, side: int) -> list[str]:
        with self._database.transaction() as tables:
            return concordance.vocabulary(tables, side) + ([] if side else queue.spellings(tables))

    def describe(self) -> dict[str, Any]:
        return {
            "busy": bool(self._news or self._outdated) and not self.error,
            "unranked": len(self._unranked),
            "rounds": self.rounds,
            "error": self.error,
        }

    def start(self) -> None:
        self._wanted.set()
        threading.Thread(target=self._work, daemon=True).start()

    def notice(self, words: Iterable[str]) -> None:
        """Learn soon from what was just decided about these words."""
        self._quiet_from = time.monotonic() + _PAUSE
        self._news.extend(words)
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
            if self._closed or not (self._news or self._outdated or self._unranked):
                return False
            try:
                if self._news:
                    self._learn()
                else:
                    self._rank(self._outdated or self._unranked)
            except Exception as error:  # No caller is there to catch it, so the page is told.
                logger.exception("learning from the decisions failed: %r", error)
                self.error = f"Your decisions are saved, but could not be learned from ({error})."
                return False
            return True

    def _learn(self) -> None:
        news = self._news[:]
        with self._database.transaction() as tables:
            decided = decisions.standing(tables)
        self.advisor = Advisor(self.trained, decided, self.advisor)
        spellings = [self.advisor.languages[0].spell(word) for word in dict.fromkeys(news)]
        spellings = [form for each in spellings for form in self.trained.families[0].forms(each)]
        with self._database.transaction() as tables:
            rows = [row for each in spellings if (row := queue.find(tables, each, each))]
            rows += queue.most_useful(tables, _HEAD)
        words = (row["word"] for row in rows if row["state"] != "accepted")
        self._outdated, self.error = dict.fromkeys(words) | self._outdated, ""
        del self._news[: len(news)]

    def _rank(self, waiting: dict[str, None]) -> None:
        words = list(islice(waiting, _WORDS_PER_STEP))
        lists = self.advisor.suggestions(words)
        with self._database.transaction() as tables:
            for word, found in zip(words, lists, strict=True):
                queue.suggest(tables, word, *(found[0][:2] if found else ("", None)))
        self.rounds += len(words) == len(waiting)
        for word in words:
            self._outdated.pop(word, None)
            self._unranked.pop(word, None)
