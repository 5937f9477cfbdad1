"""A glosser that has learned every correction, and that heeds the decisions about words."""

import threading
from collections.abc import Iterable, Iterator, Sequence

from isogloss.apps.review import corrections, journal
from isogloss.apps.review.advisor import Advisor
from isogloss.apps.review.database import Database
from isogloss.apps.review.journal import Changed
from isogloss.tasks.gloss.glosser import Glosser
from isogloss.tasks.gloss.record import Gloss
from isogloss.text.interlinear import Parse, Sentence, Word, edges

Glossed = tuple[Sentence, list[Gloss | None]]
"""A sentence with our guesses, and for each of its words what else is known of the guess."""


class Glossing:
    """Its glosser is made on first use, and again when the space changes or a gloss is undone."""

    def __init__(self, database: Database, advisor: Advisor) -> None:
        self._database, self._advisor = database, advisor
        self._glosser: Glosser | None = None
        self._turn, self._meanwhile = threading.RLock(), list[Changed]()

    def follow(self, advisor: Advisor) -> None:
        """Prepare the next glosser while the present one goes on answering."""
        is_stale = self._glosser and self._glosser.space is not advisor.space
        self._meanwhile.clear()
        glosser = self._made(advisor) if is_stale else None
        with self._turn:
            self._advisor = advisor
            if self._glosser and self._glosser.space is not advisor.space:
                self._glosser = glosser
                for each in self._meanwhile[:]:
                    self.notice(each)

    def _made(self, advisor: Advisor) -> Glosser:
        glosser = Glosser(advisor.space, *advisor.pair)
        with self._database.transaction() as tables:
            corrected = corrections.standing(tables)
        if corrected:
            glosser.learn(corrected)
        return glosser

    def notice(self, changed: Changed) -> None:
        """A glosser can replace an analysis, but not forget one."""
        with self._turn:
            self._meanwhile.append(changed)
            if changed.is_undone:
                self._glosser = None
            elif self._glosser:
                with self._database.transaction() as tables:
                    values = {k: journal.latest(tables, "sentence", k)[1] for k in changed.keys}
                self._glosser.learn(corrections.sentence_of(k, v) for k, v in values.items() if v)

    def __call__(self, sentences: Sequence[Sentence], name: str) -> list[Glossed]:
        """The analyses that they bring with them count from now on too."""
        with self._turn:
            glosser = self._glosser = self._glosser or self._made(self._advisor)
            analysed = (each for each in sentences if any(word.approved for word in each.words))
            if new := [each for each in analysed if not glosser.has_learned(each)]:
                glosser.learn(new)
            return [self._heeded(*each) for each in glosser.sentences(sentences, name)]

    def _heeded(self, sentence: Sentence, glosses: list[Gloss]) -> Glossed:
        own = list(_by_word(sentence, glosses))
        words = (
            _heeded(self._advisor, word, gloss) if word.by_us and gloss else word
            for word, gloss in zip(sentence.words, own, strict=True)
        )
        return sentence._replace(words=tuple(words)), own


def _by_word(sentence: Sentence, glosses: Iterable[Gloss]) -> Iterator[Gloss | None]:
    for word, start in zip(sentence.words, sentence.starts, strict=True):
        yield next((e for e in glosses if start <= e.start < start + len(word.text)), None)


def _heeded(advisor: Advisor, word: Word, gloss: Gloss) -> Word:
    """Replace a stem's gloss that was refused, or that is none of its accepted senses."""
    morphs, spelling = (
        word.parse.morphs if word.parse else (),
        advisor.languages[0].spell(gloss.text),
    )
    stems = [each for each in morphs if each.kind == "stem"]
    if len(stems) != 1 or gloss.basis == "analysis":
        return word
    meaning, said = advisor.trained.meaning, stems[0].gloss
    senses = list(advisor.senses(spelling)) if advisor.is_decided(spelling) else []
    is_borne_out = gloss.basis == "parse" or any(meaning(e) & meaning(said) for e in senses)
    if (is_borne_out or not senses) and not advisor.refusal(spelling, said):
        return word
    others = gloss.alternatives if gloss.basis != "parse" else ()
    new = next((each for each in (*senses, *others) if not advisor.refusal(spelling, each)), "")
    morphs = tuple(each._replace(gloss=new) if each is stems[0] else each for each in morphs)
    whole = Parse((stems[0]._replace(text=edges(word.text)[1], gloss=""),))
    return word._replace(parse=Parse(morphs) if new else whole, confidence=None, repeated=False)
