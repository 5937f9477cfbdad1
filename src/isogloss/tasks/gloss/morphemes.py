"""Glosses with a linguist's own morphemes, and asks the space for a stem that they do not have."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from isogloss.glossing.analyser import Analysed, Analyser
from isogloss.glossing.memory import Analyses, Memory
from isogloss.space.language import Language
from isogloss.tasks.gloss.record import Gloss
from isogloss.tasks.gloss.senses import Lookup
from isogloss.text.interlinear import Morph, MorphKind, Parse, Sentence

_MOST_ENTRIES = 30_000  # The others of a larger dictionary are found only through the space.
_SENSES = 3
_UNSURE = 0.15  # A parse that is less likely gives way to a surer guess for the whole word.
_SURE = 0.5
_SAME_WORDING = 0.3  # The chance that a linguist words a stem as the space does, if that is right.
_LEAST_FOR_COPY = 0.1


class MorphemeGlosser:
    def __init__(self, language: Language, lookup: Lookup, stored: Analyses | None = None) -> None:
        memory = Memory(language.tokenizer.normalize, stored)
        self._listed = memory.add_listed(_morphs(lookup))
        self.analyser = Analyser(memory)

    def __call__(self, sentence: Sentence, plain: list[Gloss]) -> list[Gloss]:
        """``plain`` are the glosses of whole words."""
        found: dict[Gloss, None] = {}
        analysed = {token.item: each for token, each in self.analyser.analyse(sentence)}
        for item, (word, start) in enumerate(zip(sentence.words, sentence.starts, strict=True)):
            own = [
                each for each in plain if each.start < start + len(word.text) and start < each.end
            ]
            # A phrase has no place in a line of morphemes.
            whole = own[0] if len(own) == 1 and " " not in own[0].text else None
            is_cut = bool(word.parse and not word.guessed)
            if item not in analysed:
                found |= dict.fromkeys(each for each in own if " " not in each.text)
            elif whole and not is_cut and self._is_better(whole, analysed[item]):
                found[whole] = None
            else:
                parsed = _gloss(word.text, start, analysed[item], whole)
                # Or a few analyses would put wild parses in place of what parallel text shows.
                rival = min(whole.confidence or 0, _UNSURE) if whole and not is_cut else 0
                is_beaten = parsed.basis != "analysis" and (parsed.confidence or 0) < rival
                found[whole if whole and is_beaten else parsed] = None
        return list(found)

    def _is_better(self, whole: Gloss, analysed: Analysed) -> bool:
        if analysed.known or not whole.gloss:
            return False
        if whole.basis == "number":
            return True
        if whole.basis == "dictionary":
            return (
                self.analyser.memory.key(whole.text) in self._listed and analysed.confidence < _SURE
            )
        chance = (whole.confidence or 0) * _SAME_WORDING
        if len(analysed.parse.morphs) == 1 and analysed.guesses:
            return chance > analysed.guesses[0][1]
        return False


def _gloss(item: str, start: int, analysed: Analysed, whole: Gloss | None) -> Gloss:
    parse, chance, others = analysed.parse, analysed.confidence, list(analysed.alternatives)
    if analysed.guesses:
        [piece] = (each.text for each in parse.morphs if not each.gloss)
        guesses = {
            gloss: own
            for gloss, own in analysed.guesses
            if own >= _LEAST_FOR_COPY or gloss.lower() != piece
        }
        if whole and whole.confidence:
            stem = next(each.gloss for each in whole.morphemes if each.kind == "stem")
            gloss, own = max(stem.split(), key=len), _SAME_WORDING * whole.confidence
            guesses[gloss] = 1 - (1 - guesses.get(gloss, 0)) * (1 - own)
        best, *rest = sorted(guesses, key=guesses.__getitem__, reverse=True) or [""]
        others = [_with_stem(parse, each) for each in rest[:2]] + [
            _with_stem(e, best) for e in others
        ]
        parse, chance = _with_stem(parse, best), chance * guesses.get(best, 0)
    found = Gloss.of(item, start, parse, "analysis" if analysed.known else "parse")
    if not parse.is_glossed:
        return replace(found, gloss=None, basis="unknown", morphemes=(), part_of_speech=None)
    alternatives = dict.fromkeys(each.gloss for each in others if each.is_glossed)
    return replace(found, confidence=chance, alternatives=tuple(alternatives)[:4])


def _with_stem(parse: Parse, gloss: str) -> Parse:
    return parse._replace(morphs=tuple(m._replace(gloss=m.gloss or gloss) for m in parse.morphs))


def _morphs(lookup: Lookup) -> Iterator[Morph]:
    """The lexicon's stems and affixes with their glosses as written, then the plain pairs."""
    for entry in lookup.listed:
        kind: MorphKind = "stem"
        if entry.kind == "clitic":
            kind = "proclitic" if entry.written.endswith("=") else "enclitic"
        elif entry.kind != "phrase":
            kind = entry.kind
        for form in (entry.headword, *entry.forms) if entry.kind != "phrase" else ():
            for gloss in entry.glosses[:_SENSES]:
                yield Morph(form, gloss, kind, entry.part_of_speech, entry.written)
    given = {
        form for entry in lookup.listed if entry.glosses for form in (entry.headword, *entry.forms)
    }
    for word, meanings in islice(lookup.entries.items(), _MOST_ENTRIES):
        if word not in given and " " not in word:
            yield from (Morph(word, each.replace(" ", ".")) for each in meanings[:_SENSES])
