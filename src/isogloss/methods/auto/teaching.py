"""The pairs that teach `auto`, and the vocabularies that they call for."""

from collections.abc import Mapping, Sequence
from itertools import filterfalse, islice, permutations

import numpy as np

from isogloss.inputs.texts import Text
from isogloss.methods.auto.usage import LARGE
from isogloss.methods.method import Run
from isogloss.text.lexicon import LanguagePair, Lexicon, lexicon_between
from isogloss.words.evidence import LinkCounts

Lexicons = Mapping[LanguagePair, Lexicon]
Links = Mapping[LanguagePair, LinkCounts]

_FUNCTION_WORDS = 30
_MOST_ADDED = 30_000
_SURE_LINKS, _LEAST_STRENGTH = 0.5, 0.02


def link_all(run: Run, lexicons: Lexicons) -> dict[LanguagePair, LinkCounts]:
    """Return the links in each direction between any two languages."""
    links = dict.fromkeys(permutations(run.texts, 2), LinkCounts.none())
    for bitext in run.bitexts:
        links[bitext.pair] = bitext.knowing(lexicon_between(lexicons, *bitext.pair)).link_counts()
        links[bitext.pair[1], bitext.pair[0]] = links[bitext.pair].reversed()
    return links


def with_cores(lexicon: Lexicon, sources: Sequence[str], targets: Sequence[str]) -> Lexicon:
    """Add `eat` beside `to eat`: each entry without the commonest words, where one word is left."""

    def cores(entries: list[str], words: Sequence[str]) -> list[str]:
        common = set(words[:_FUNCTION_WORDS])

        def core(entry: str) -> str:
            kept = [word for word in entry.split() if word not in common]
            return kept[0] if len(kept) == 1 else entry

        return [core(entry) if " " in entry else entry for entry in entries]

    lefts, rights = cores(lexicon.sources, sources), cores(lexicon.targets, targets)
    if (lefts, rights) == (lexicon.sources, lexicon.targets):
        return lexicon
    return lexicon | Lexicon(lefts, rights, lexicon.weights, lexicon.origins)


def lessons(lexicon: Lexicon, links: LinkCounts) -> Lexicon:
    """Return a dictionary's pairs with a weight of 1, then linked pairs with their strengths."""
    pairs = links.strengths().tocoo()
    kept = pairs.data >= _LEAST_STRENGTH
    sources = [links.words[row] for row in pairs.row[kept].tolist()]
    targets = [links.partners[column] for column in pairs.col[kept].tolist()]
    weights = [1.0] * len(lexicon) + np.minimum(pairs.data[kept], 0.99).tolist()
    origins = ["dictionary"] * len(lexicon) + ["links"] * len(sources)
    return Lexicon(lexicon.sources + sources, lexicon.targets + targets, weights, origins)


def vocabulary(run: Run, code: str, lexicons: Lexicons, links: Links) -> dict[str, int]:
    """Return the words that can be given as answers, with their counts, commonest first.

    Beside the text's frequent words, these are the linked words, the entries of a dictionary that
    is not large, and a pretrained model's own words where there is little text.
    """
    text = run.texts[code]
    added: list[str] = []
    counts = text.corpus.counted()
    if code in run.pretrained and len(text.corpus.tokens) < LARGE:
        added += filter(None, text.tokenizer.words(run.pretrained[code].words))
    for other in (other for other in run.texts if other != code):
        table = links[code, other]
        sure = np.unique(table.counts.tocoo().row[table.counts.data >= _SURE_LINKS])
        added += _new(text, [table.words[row] for row in sure.tolist()])[:_MOST_ADDED]
        entries = _new(text, lexicon_between(lexicons, code, other).sources)
        added += entries if len(entries) <= _MOST_ADDED else []
    words = sorted(dict.fromkeys([*text.index, *added]), key=lambda word: -counts.get(word, 0))
    return {word: counts.get(word, 0) for word in islice(words, run.options.max_words or None)}


def vocabularies(run: Run, links: Links) -> dict[str, list[str]]:
    """Return each language's words in the final space. A trial has some of them."""
    return {code: list(vocabulary(run, code, run.lexicons, links)) for code in run.texts}


def _new(text: Text, words: list[str]) -> list[str]:
    """Return the words that the text's vocabulary lacks, but only one more than may be added."""
    new: dict[str, None] = {}
    for word in filterfalse(text.index.__contains__, words):
        new[word] = None
        if len(new) > _MOST_ADDED:
            break
    return list(new)
