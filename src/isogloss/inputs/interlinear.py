"""Interlinear texts, and the running text, translations and entries that they hold."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from isogloss.formats.field import glosses
from isogloss.formats.field.interlinear.read import read_analysed
from isogloss.formats.sources import Encoding, Source
from isogloss.inputs.dictionaries import PairedSources, keyed
from isogloss.text.interlinear import Sentence, edges, gloss_words
from isogloss.text.lexicon import LanguagePair, language_pair

# {"lez:en": path}. A list of such items may name a pair again.
Interlinear = Mapping[Any, Any] | Iterable[tuple[Any, Any]] | None


class AnalysedText(NamedTuple):
    pair: LanguagePair
    name: str
    sentences: list[Sentence]

    def translated(self) -> PairedSources:
        """A sentence with no free translation has the words of its glosses for one."""
        rows = [(each.text, each.translation or _literal(each)) for each in self.sentences]
        rows = [row for row in rows if all(row)]
        return [(self.pair, Source(self.name, content=rows))] if rows else []

    def untranslated(self) -> list[list[str]]:
        bare = (each for each in self.sentences if not (each.translation or _literal(each)))
        return [each.text.split() for each in bare if each.text.strip()]

    def entries(self) -> PairedSources:
        """The stems with their meanings. With no morpheme line, a stem is its shortest word."""
        pairs: list[tuple[str, str]] = []
        inflected: dict[str, list[str]] = {}
        words = (word for each in self.sentences for word in each.words)
        approved = ((edges(each.text)[1], parse) for each in words if (parse := each.approved))
        for word, parse in dict.fromkeys(approved):
            stems = [each for each in parse.morphs if each.kind == "stem" and each.gloss]
            for stem in stems:
                if form := stem.headword or stem.text or word * (len(parse.morphs) == 1):
                    pairs.append((form.strip(glosses.BOUND), stem.gloss))
                elif len(stems) == 1:
                    inflected.setdefault(stem.gloss, []).append(word)
        stated = {gloss for _, gloss in pairs}
        pairs += [(min(own, key=len), g) for g, own in inflected.items() if g not in stated]
        rows = [
            (form, meaning)
            for form, gloss in dict.fromkeys(pairs)
            for meaning in glosses.translations([gloss])
            if form and gloss_words(meaning)
        ]
        return [(self.pair, Source(f"the stems of {self.name}", content=rows))] if rows else []


def _literal(sentence: Sentence) -> str:
    parses = filter(None, (each.approved for each in sentence.words))
    return " ".join(word for each in parses for word in gloss_words(each.gloss))


def read_interlinear(given: Interlinear, encoding: Encoding = "utf-8") -> list[AnalysedText]:
    texts = []
    for key, each in keyed(given, 'has, as in {"lez:en": path}'):
        pair = language_pair(key)
        source = Source.of(each, encoding, f"the interlinear text {':'.join(pair)}")
        texts.append(AnalysedText(pair, source.name, read_analysed(source, pair)))
    return texts
