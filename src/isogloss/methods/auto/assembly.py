"""From each language's own model, dictionaries and links to one space with its evidence."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from isogloss.core.memory import return_gaps
from isogloss.core.neighbours.search import top_k
from isogloss.core.numerics import blocks, lengths
from isogloss.core.threads import in_parallel
from isogloss.methods.auto.families import Families, vocabulary_lemmas
from isogloss.methods.auto.neighbours import SURE, Neighbours
from isogloss.methods.auto.parts import (
    WORDS_PER_BLOCK,
    Own,
    Translated,
    endings,
    placed,
    scales,
    spelling_table,
)
from isogloss.methods.auto.placement import place
from isogloss.methods.auto.sizes import widths_of
from isogloss.methods.auto.teaching import (
    Lexicons,
    Links,
    lessons,
    vocabularies,
    vocabulary,
    with_cores,
)
from isogloss.methods.auto.usage import (
    Monolingual,
    from_vectors,
    principal,
)
from isogloss.methods.method import Run
from isogloss.space.language import Language
from isogloss.space.models import Models, Usage
from isogloss.space.space import Space
from isogloss.space.subwords import SubwordTable
from isogloss.space.transform import Chain, Step, apply_chain
from isogloss.text.lexicon import lexicon_between
from isogloss.words.blocks import Widths
from isogloss.words.evidence import Evidence
from isogloss.words.ranking import Ranking, usual_network

_CROWD, _CROWD_NEIGHBOURS = 600, 2


@dataclass(frozen=True)
class Materials:
    """What takes long to make, and serves both the trial and the final space."""

    run: Run
    hub: str
    widths: Widths
    models: dict[str, Monolingual]
    links: Links
    hub_only: Language
    families: dict[str, Families]

    @classmethod
    def gather(
        cls,
        run: Run,
        hub: str,
        trained: dict[str, Monolingual],
        links: Links,
        families: dict[str, Families],
    ) -> "Materials":
        """Ask the pretrained models, which stand in for the languages that are not ``trained``."""
        widths, models = widths_of(run.options.dim, hub in run.pretrained), dict(trained)
        words = vocabularies(run, links)
        encoded = {code: each.encode(words[code]) for code, each in run.pretrained.items()}
        own = [principal(encoded[hub], widths.pretrained)] if widths.pretrained else []
        vectors = np.hstack([*own, endings(words[hub], widths.ending)], dtype=np.float16)
        for code in (code for code in run.texts if code not in trained):
            if code in encoded:
                meanings = principal(encoded.pop(code), widths.meaning)
            else:
                meanings = np.zeros((len(words[code]), widths.meaning), np.float32)
            models[code] = from_vectors(words[code], meanings).in_16_bits()
        models = {code: models[code] for code in run.texts}
        return cls(run, hub, widths, models, links, Language(words[hub], vectors), families)

    @cached_property
    def neighbours(self) -> dict[str, Neighbours]:
        """A pretrained hub is left as it is: the little that we know could only blur it."""
        return {
            code: Neighbours.find(model, _translated_words(self.run, code, self.links))
            for code, model in self.models.items()
            if not code == self.hub in self.run.pretrained
        }


class _Learned(NamedTuple):
    """What a language's translations teach it."""

    table: SubwordTable
    translated: Translated
    neighbours: Neighbours


def _translated_words(run: Run, code: str, links: Links) -> set[str]:
    words: set[str] = set()
    for other in (other for other in run.texts if other != code):
        entries = with_cores(lexicon_between(run.lexicons, code, other), run.texts[code].words, [])
        taught = lessons(entries, links[code, other])
        words.update(compress(taught.sources, np.array(taught.weights) > SURE))
    return words


def assemble(materials: Materials, lexicons: Lexicons) -> Space:
    """Every direction that is taught is ranked by the usual network."""
    run, widths, links = materials.run, materials.widths, materials.links
    neighbours = materials.neighbours
    counts = {code: vocabulary(run, code, lexicons, links) for code in run.texts}
    bare = {
        code: Language(
            list(each),
            np.zeros((len(each), 0)),
            run.texts[code].tokenizer,
            np.array([*each.values()]),
        )
        for code, each in counts.items()
    }
    entries = {
        (a, b): with_cores(lexicon_between(lexicons, a, b), bare[a].words, bare[b].words)
        for a, b in links
    }
    taught = {pair: lessons(entries[pair], links[pair]) for pair in links}
    matrices = place(
        materials.models, {p: each for p, each in taught.items() if each}, materials.hub
    )
    spelling = spelling_table(widths.spelling, run.options.seed)

    def into_space(code: str, block: str) -> Chain:
        matrix = np.ascontiguousarray(matrices[block][code][:, : getattr(widths, block)])
        return *materials.models[code].centring(block), Step("multiply", matrix), Step("unit")

    own = {
        code: Own(
            model.moved(into_space(code, "meaning")),
            Language([], np.zeros((0, widths.spelling), np.float32), subwords=(spelling,)),
            materials.hub_only if code == materials.hub else None,
            widths,
        )
        for code, model in materials.models.items()
    }
    # All tables are fitted before any vectors are held, which lowers the peak of memory.
    learned = {}
    for code in neighbours:
        sources = ((taught[code, c], own[c].of, bare[c]) for c in bare if c != code)
        wanted = {*bare[code].words, *neighbours[code].anchors}
        translated = Translated.of(sources, widths.translated)
        if translated.words:
            return_gaps()
            table, translated = translated.ngram_table(widths), translated.only(wanted)
            learned[code] = _Learned(table, translated, neighbours[code])
        del translated
        return_gaps()
    languages, usage, rankings = {}, {}, []
    for code, model in materials.models.items():
        contexts = apply_chain(into_space(code, "context"), model.table("context"))
        parts = bare[code], model, own.pop(code), contexts, learned.pop(code, None)
        languages[code], usage[code] = _finished(*parts)
        del parts, contexts
        return_gaps()
    for source, target in (pair for pair in links if taught[pair]):
        evidence = Evidence.gather(
            entries[source, target], links[source, target], languages[target]
        )
        crowd = languages[source].vectors[:: -(-len(bare[source].words) // _CROWD)]
        crowding = top_k(languages[target].vectors, crowd, _CROWD_NEIGHBOURS)[1].mean(axis=1)
        rankings.append(Ranking((source, target), evidence, crowding, usual_network()))
    lemmas = vocabulary_lemmas(
        materials.families, {code: each.words for code, each in bare.items()}
    )
    models = Models(widths, usage, rankings=tuple(rankings), vocabulary_lemmas=lemmas)
    return Space(languages, lexicons=lexicons, models=models)


def _finished(
    bare: Language, model: Monolingual, own: Own, contexts: np.ndarray, learned: _Learned | None
) -> tuple[Language, Usage]:
    widths, words, head = own.widths, bare.words, slice(own.widths.translated)
    rows = model.language.rows(words)
    # The more tokens a word has, the more its usage says.
    tokens = np.clip(model.counts[rows] * (rows >= 0), 1, 2000)
    trust = (1 + np.log(tokens / 30, dtype=np.float32) / 6)[:, None]
    tables = [
        placed(t, "own, unseen", widths, widths.columns("meaning")) for t in own.meaning.subwords
    ]
    tables += [placed(own.spelling.subwords[0], "own, unseen", widths, widths.columns("spelling"))]
    if learned:
        table, translated, neighbours = learned
        tables.append(table)
        unmapped = replace(table, chain=())  # Its map only scales columns, so no product is needed.
        factors = np.diagonal(np.asarray(table.chain[0].operand))
        anchored = translated.entries(neighbours.anchors) * scales("neighbours", widths)
        shares = neighbours.shares(translated.sureness(neighbours.anchors) > SURE)
    vectors = np.zeros((len(words), sum(widths)), np.float32)
    usage = np.zeros((len(words), widths.meaning), np.float16)
    sizes, seen = np.zeros(len(words), np.float32), trust * (rows >= 0)[:, None]

    def compose(block: slice) -> None:
        sums = vectors[block]
        sums[:, head] = own.of(words[block])
        sums[:, widths.columns("context")] = contexts[rows[block]] * seen[block]
        usage[block] = sums[:, : widths.meaning]
        sums[:, : widths.meaning] *= trust[block]
        sums *= scales("own", widths)
        if learned:
            sums[:, head] += unmapped.vectors(words[block]) * factors
            sums[:, head] += shares[rows[block]] @ anchored * seen[block]
            if own.hub_only is None:  # An entry would pull a hub word from its other translations.
                sums[:, head] += translated.entries(words[block]) * scales("entries", widths)
        sizes[block] = lengths(sums).clip(1e-9)
        sums /= sizes[block, None]

    in_parallel(compose, blocks(len(words), WORDS_PER_BLOCK))
    language = replace(bare, vectors=vectors, subwords=tuple(tables))
    return language, Usage(usage, sizes)
