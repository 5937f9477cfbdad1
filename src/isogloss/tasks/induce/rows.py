"""From lexemes and terms to entries, as a lexicographer would write them."""

from collections.abc import Iterator

from isogloss.space.language import Language
from isogloss.space.space import Space
from isogloss.tasks.induce.entry import Entry, Form, Kind
from isogloss.tasks.induce.lexemes import Lexeme, Lexemes, total
from isogloss.text.capitals import has_capital
from isogloss.text.lexicon import LanguagePair
from isogloss.text.terms import Term
from isogloss.words.reasons import Ground, Reason

_LIKELY_NAME = 0.3  # The chance from which a translation's capital speaks for its word.
_PADDED = 1.5  # A word's links with a term's translation, against the term's own lines.


class Writer:
    def __init__(self, space: Space, pair: LanguagePair, lexemes: Lexemes, k: int) -> None:
        self._source, self._target = (space[code] for code in pair)
        self._lexemes, self._k = lexemes, k
        self._capitals = [_capitals(space[code]) for code in pair]

    def entry(self, lexeme: Lexeme) -> Entry:
        lexemes, (own, other) = self._lexemes, self._capitals
        forms = tuple(Form(own.get(form, form), lexemes.counts[form]) for form in lexeme.forms)
        count = total(lexeme.forms, lexemes.counts)
        if lexeme.tie is not None:
            first, *others = lexemes.known.senses[lexeme.headword][: self._k]
            word, why = lexemes.known.written(lexeme.headword), (Reason(Ground.DICTIONARY),)
            grammar = forms, lexemes.known.part_of_speech(lexeme.headword)
            return Entry(word, count, first, lexeme.tie, 0.0, tuple(others), why, "form", *grammar)
        meanings = lexeme.meanings[: self._k]
        first, *others = (lexemes.meanings.wording(lexeme.forms, each.lemma) for each in meanings)
        chance, asked = meanings[0].chance, sorted(lexeme.forms, key=lexeme.headword.__ne__)
        best = lexemes.meanings.suggestion(asked, meanings[0].lemma)
        kind: Kind = "name" if self._is_name(lexeme.forms[0], best.word, chance) else "lexeme"
        word = lexeme.headword
        if kind == "name":  # It is not made to look like the dictionary's words.
            word, first = word if word in lexeme.forms else lexeme.forms[0], best.word
        return Entry(
            own.get(word, word),
            count,
            other.get(first, first),
            lexemes.confidence(lexeme)
            if lexemes.meanings.calibrated and best.score is not None
            else None,
            best.score or 0.0,
            tuple(other.get(each, each) for each in others),
            best.evidence,
            kind,
            forms,
        )

    def _is_name(self, word: str, translation: str, chance: float) -> bool:
        """A German noun has a capital that its translation lacks, and some scripts have none."""
        if self._source.is_common(word) or self._target.is_common(translation):
            return False
        is_likely = chance >= _LIKELY_NAME and self._target.is_name(translation)
        return is_likely or self._source.is_name(word)


def _capitals(language: Language) -> dict[str, str]:
    return {form.lower(): form for form in language.tokenizer.spelling.cased if has_capital(form)}


def _is_padded(term: Term, lexemes: Lexemes) -> bool:
    """Whether one of its words has the whole translation, and mostly so outside the term."""
    linked = (lexemes.meanings.links(word, term.translation) for word in term.words.split())
    return max(linked) >= _PADDED * term.shared


def term_entries(
    space: Space, pair: LanguagePair, lexemes: Lexemes, min_count: int
) -> Iterator[Entry]:
    """Terms that differ only in the forms of their words are one entry."""
    source, target = (space[code] for code in pair)
    terms = [each for each in space.models.terms_of(pair).terms if not _is_padded(each, lexemes)]
    words = list(dict.fromkeys(word for term in terms for word in term.words.split()))
    lemmas = dict(zip(words, space.morphology(pair[0]).lemmas(words), strict=True))
    groups: dict[tuple[str, ...], list[Term]] = {}
    for term in terms:
        groups.setdefault(tuple(map(lemmas.__getitem__, term.words.split())), []).append(term)
    for same in groups.values():
        lines, shared = sum(each.lines for each in same), sum(each.shared for each in same)
        if lines < min_count or any(each.words in lexemes.known.senses for each in same):
            continue
        # The shortest translation is the likeliest to be in its base form.
        head = min(same, key=lambda each: len(each.translation))
        others = dict.fromkeys(
            e.translation_written for e in same if e.translation != head.translation
        )
        ends = [(source, head.words.split()), (target, head.translation.split())]
        is_name = all(side.is_name(parts[at]) for side, parts in ends for at in (0, -1))
        yield Entry(
            head.written,
            lines,
            head.translation_written,
            None,
            shared / lines,
            tuple(others),
            (Reason(Ground.LINKED, shared),),
            "name" if is_name else "term",
            tuple(Form(each.written, each.lines) for each in same),
        )
