"""What looks wrong in the inputs of a run. `check` and `train` both warn of it."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations, islice, pairwise

import numpy as np

from isogloss.core.errors import Message, Remedy
from isogloss.inputs.linked import LinkedText
from isogloss.inputs.parallel_checks import slips
from isogloss.inputs.texts import Inputs, Text
from isogloss.text.corpus import Corpus
from isogloss.text.lexicon import LanguagePair, Lexicon

FEW_TOKENS = 100_000
FEW_PAIRS = 200

_TOP_WORDS = 100
_SAMPLED_SENTENCES = 100_000
_MARKUP = {"href", "http", "https", "www", "div", "span", "nbsp", "quot", "amp", "xmlns", "url"}
# UTF-8 read as Windows-1252 turns "für" into "fÃ¼r", and "été" into "Ã©tÃ©", cut at the sign.
_GARBLED = re.compile(r"[Ãã][¼½¾³²¹ªºŸÿ]|^[Ãã]$|[ÐðÑñ][¼½¾³²¹º]|\wÃ")


def diagnose(
    inputs: Inputs,
    bitexts: Sequence[LinkedText],
    texts: Mapping[str, Text],
    lexicons: Mapping[LanguagePair, Lexicon],
    supervised: bool,
    uses_phrases: bool,
) -> list[str]:
    """Return one message, with its remedy, for each likely cause of a poor result."""
    pretrained = inputs.pretrained_words
    written = {code: text for code, text in texts.items() if text.index}
    problems = [
        problem
        for code, text in written.items()
        for problem in _corpus(f"the {code} text", text, code in pretrained)
    ]
    problems += _alike(written)
    problems += _unequal({code: text for code, text in written.items() if code not in pretrained})
    problems += [f"{slip} Training pairs them so." for each in bitexts for slip in slips(each)]
    for (source, target), lexicon in lexicons.items():
        entries = lexicon.word_by_word() if uses_phrases else lexicon
        sides = {source: texts[source], target: texts[target]}
        found = list(_against_pretrained(entries, (source, target), pretrained))
        if all(code in written or code in pretrained for code in sides):
            found += _dictionary(entries, sides, pretrained)
        problems += [f"the dictionary {source}:{target} {problem}" for problem in found]
    linked = {code for pair in [*lexicons, *(each.pair for each in bitexts)] for code in pair}
    if supervised and len(texts) > 1 and (alone := [code for code in texts if code not in linked]):
        cause = f"no dictionary has {' or '.join(alone)}. Without one, expect answers near chance."
        problems.append(Message(cause, Remedy.SUPERVISION))
    return problems


def _corpus(name: str, text: Text, is_pretrained: bool) -> Iterator[str]:
    corpus, tokens = text.corpus, len(text.corpus.tokens)
    counts = corpus.counts[text.vocabulary]
    if tokens < FEW_TOKENS:
        if not is_pretrained:
            yield too_little(name, tokens)
    elif counts.sum() < 0.7 * tokens:
        yield Message(
            f"{name} has {1 - counts.sum() / tokens:.0%} of its words outside the vocabulary. "
            "Check that spaces separate its words, then add text.",
            Remedy.MIN_COUNT,
        )
    if tokens < 3 * corpus.sentence_count:
        yield (
            f"{name} has {tokens / corpus.sentence_count:.1f} words a line, so they have little "
            "context. Give running text, one sentence or paragraph a line."
        )
    elif (repeated := _repeated_share(corpus)) > 0.3:
        yield f"{name} has {repeated:.0%} of its words in repeated lines. Remove the repeats."
    if len(markup := sorted(_MARKUP.intersection(islice(text.index, _TOP_WORDS)))) > 1:
        yield (
            f"{name} seems to hold markup or links: {', '.join(markup)} are among its commonest "
            "words. Convert it to plain text."
        )
    common = list(islice(text.index, 2000))
    if len(garbled := list(filter(_GARBLED.search, common))) > max(2, len(common) // 200):
        yield Message(
            f"{name} has garbled letters, as in {max(garbled[:5], key=len)!r}: UTF-8 was read as "
            "another encoding. Export the text again.",
            Remedy.NO_ENCODING,
        )


def too_little(name: str, tokens: int) -> str:
    cause = f"{name} has only {tokens:,} words. Below {FEW_TOKENS:,}, expect poor suggestions."
    return Message(cause, Remedy.MORE_TEXT)


def _repeated_share(corpus: Corpus) -> float:
    """The share of the opening tokens that stand in a line seen before."""
    starts = corpus.starts[: _SAMPLED_SENTENCES + 1].tolist()
    lengths = {hash(corpus.tokens[a:b].tobytes()): b - a for a, b in pairwise(starts)}
    return 1 - sum(lengths.values()) / starts[-1]


def _alike(texts: Mapping[str, Text]) -> Iterator[str]:
    for (first, one), (second, other) in combinations(texts.items(), 2):
        tops = [set(islice(text.index, _TOP_WORDS)) for text in (one, other)]
        if (shared := len(tops[0] & tops[1]) / min(map(len, tops))) > 0.4:
            yield (
                f"the {first} and {second} texts share {shared:.0%} of their commonest words. "
                "Unless the languages are close, check the files and remove untranslated text."
            )


def _unequal(texts: Mapping[str, Text]) -> Iterator[str]:
    if not (sizes := {code: len(text.corpus.tokens) for code, text in texts.items()}):
        return
    least, most = min(sizes, key=sizes.__getitem__), max(sizes, key=sizes.__getitem__)
    if sizes[most] > 20 * sizes[least]:
        yield (
            f"the {most} text is {sizes[most] // sizes[least]:,} times the size of the {least} "
            f"one. It will take most of the time, while the {least} text limits the result."
        )


def _against_pretrained(
    lexicon: Lexicon, pair: LanguagePair, pretrained: Mapping[str, frozenset[str]]
) -> Iterator[str]:
    """With no text of a language, only its pretrained words can show a mix-up."""
    sides = lexicon.sources, lexicon.targets
    for code, other, columns in ((*pair, sides), (*pair[::-1], sides[::-1])):
        if words := pretrained.get(code):
            own, theirs = (sum(map(words.__contains__, each)) / len(lexicon) for each in columns)
            if own < max(0.1, theirs / 2):
                yield (
                    f"fits the pretrained {code} poorly: that lists {own:.0%} of its {code} words, "
                    f"and {theirs:.0%} of its {other} words. Check the order of the columns, and "
                    "the language of the model."
                )


def _dictionary(
    lexicon: Lexicon, sides: dict[str, Text], pretrained: Mapping[str, Collection[str]]
) -> Iterator[str]:
    usable = lexicon.rows(*(text.index_with(pretrained.get(c, ())) for c, text in sides.items()))
    if len(usable) < FEW_PAIRS:
        yield (
            f"has only {len(usable):,} pairs with both words in the vocabularies, of "
            f"{len(lexicon):,}. Some thousands of frequent words work best."
        )
        if sum(" " in source or " " in target for source, target in lexicon) * 2 > len(lexicon):
            yield (
                "is mostly phrases, which match no word of a text. "
                "Write 'Haus' for 'das Haus', and 'go' for 'to go'."
            )
    else:
        for (code, text), rows in zip(sides.items(), usable.T, strict=True):
            listed = text.counts[np.unique(rows[rows < len(text.index)])].sum()
            if text.index and (share := listed / len(text.corpus.tokens)) < 0.05:
                yield (
                    f"translates only {share:.1%} of the {code} text. Check that both are in that "
                    "language and script, and add frequent words."
                )
    if (alike := sum(source == target for source, target in lexicon)) * 2 > len(lexicon):
        yield (
            f"pairs a word with itself in {alike / len(lexicon):.0%} of its rows. "
            "Check that the right columns were read."
        )
