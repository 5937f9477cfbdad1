"""Carries decisions back into the queue, in the background."""

import logging
import threading
from collections.abc import Iterable
from typing import Any

from isogloss.apps.review import decisions, queue
from isogloss.apps.review.advisor import Advisor
from isogloss.apps.review.database import Database
from isogloss.apps.review.stems import Stems
from isogloss.space.space import Space
from isogloss.text.lexicon import LanguagePair, lexicon_between

logger = logging.getLogger(__name__)

_HEAD = 500  # Waiting words that get new suggestions, besides the forms of those decided.
_WORDS_PER_STEP = 100
_PAUSE = 0.7  # Seconds without a decision before learning starts, so that fast keys stay fast.


class Learner:
    """``advisor`` is replaced whenever it has learned, and ``rounds`` counts the times."""

    def __init__(self, database: Database, trained: Space, pair: LanguagePair) -> None:
        self._database, self._trained, self._pair = database, trained, pair
        self.rounds, self.error = 0, ""
        self._news: list[str] = []
        self._lock, self._timer = threading.Lock(), threading.Timer(0, self.learn)
        self._closed = False
        with database.transaction() as tables:
            queued = [row[0] for row in tables.execute("SELECT spelling FROM words")]
        self._stems = Stems([*queued, *lexicon_between(trained.lexicons, *pair).sources])
        self.advisor = self._advisor()

    def describe(self) -> dict[str, Any]:
        busy = bool(self._news) and not self.error
        return {"busy": busy, "rounds": self.rounds, "error": self.error}

    def notice(self, words: Iterable[str]) -> None:
        """Learn soon from what was just decided about these words."""
        self._news.extend(words)
        self._timer.cancel()
        self._timer = threading.Timer(_PAUSE, self.learn)
        self._timer.daemon = True
        self._timer.start()

    def learn(self) -> None:
        with self._lock:
            if self._closed or not (news := self._news[:]):
                return
            try:
                self.advisor, self.error = self._advisor(), ""
                self._refresh(news)
            except Exception as error:  # No caller is there to catch it, so the page is told.
                logger.exception("learning from the decisions failed: %r", error)
                self.error = f"Your decisions are saved, but could not be learned from ({error})."
                return
            self.rounds += 1
            del self._news[: len(news)]

    def close(self) -> None:
        self._closed = True
        self._timer.cancel()
        with self._lock:
            pass

    def _advisor(self) -> Advisor:
        with self._database.transaction() as tables:
            decided = decisions.standing(tables)
        return Advisor(self._trained, self._pair, self._stems, decided)

    def _refresh(self, news: list[str]) -> None:
        spellings = [self.advisor.languages[0].spell(word) for word in dict.fromkeys(news)]
        spellings += [form for each in spellings for form in self._stems.sharing(each)]
        with self._database.transaction() as tables:
            rows = [row for each in spellings if (row := queue.find(tables, each, each))]
            head = "SELECT * FROM words WHERE state = 'waiting' ORDER BY usefulness DESC LIMIT ?"
            rows += map(dict, tables.execute(head, [_HEAD]))
        old = {row["word"]: row for row in rows if row["state"] in ("waiting", "deferred")}
        words = list(old)
        for start in range(0, len(words), _WORDS_PER_STEP):
            if self._closed:
                return
            step = words[start : start + _WORDS_PER_STEP]
            lists = self.advisor.suggestions(step)
            with self._database.transaction() as tables:
                for word, found in zip(step, lists, strict=True):
                    was = old[word]["suggestion"], old[word]["confidence"]
                    if found and (found[0].word, found[0].confidence) != was:
                        queue.suggest(tables, word, found[0].word, found[0].confidence)
