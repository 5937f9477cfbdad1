"""Files what a person accepted for a form under the headword of its lexeme."""

from isogloss.formats.dictionaries.entries import Accepted
from isogloss.space.space import Space
from isogloss.tasks.induce.known import COMPARED, Known
from isogloss.text.capitals import has_capital
from isogloss.text.lexicon import LanguagePair


class Filer:
    """A word moves only to a headword that means what the person said, so no sense is misplaced."""

    def __init__(self, space: Space, pair: LanguagePair) -> None:
        self._space, self._pair, self._known = space, pair, Known(space, pair)
        self._source, self._target = (space[code] for code in pair)

    def filed(self, accepted: list[Accepted]) -> list[Accepted]:
        """A moved sense gets its headword's own wording, and keeps its word among its forms."""
        words = [self._source.spell(each.word) for each in accepted]
        lemmas = map(self._known.headword, self._space.morphology(self._pair[0]).lemmas(words))
        headwords = [lemma or "-" for lemma in lemmas]
        guesses = self._space.translate_all(headwords, *self._pair, COMPARED)
        senses = [[each.word for each in found] for found in guesses]
        glosses = [self._target.spell(each.translation) for each in accepted]
        self._known.analyse([*glosses, *(each for some in senses for each in some)])
        return list(map(self._filed, accepted, words, glosses, headwords, senses))

    def _filed(
        self, sense: Accepted, word: str, gloss: str, lemma: str, guesses: list[str]
    ) -> Accepted:
        known = self._known
        if not word or " " in word or (word in known.senses and known.headword(word) == word):
            return sense
        meant = known.lemmas([gloss])
        is_name = has_capital(sense.translation) and self._source.is_name(word)
        candidates = [(lemma, [*known.senses.get(lemma, ()), *guesses])]
        if lemma not in known.senses:
            listed = [(each, known.senses[each]) for each in known.inside(word, meant)]
            candidates = listed + ([] if is_name or lemma == word else candidates)
        for headword, senses in candidates:
            if meant & known.lemmas(senses):
                same = (each for each in senses if known.lemmas([each]) == meant)
                wording = next(same, gloss)
                return sense._replace(
                    word=known.written(headword),
                    translation=sense.translation if wording == gloss else wording,
                    forms=(sense.word,),
                )
        return sense
