"""Dictionaries as lexicons: spelled like the corpora, and checked against their words."""

from collections.abc import Callable, Iterable, Mapping

from isogloss.core.errors import InputError, Remedy
from isogloss.text.lexicon import LanguagePair, Lexicon

Speller = Callable[[list[str]], Iterable[str]]


def spelled(
    lexicon: Lexicon, pair: LanguagePair, name: str, spellers: Mapping[str, Speller]
) -> Lexicon:
    columns = [lexicon.sources, lexicon.targets]
    new = [_respelled(words, spellers[code]) for words, code in zip(columns, pair, strict=True)]
    lexicon = Lexicon(new[0], new[1]) if new == columns else Lexicon.of(zip(*new, strict=True))
    if not lexicon:
        raise InputError(f"{name} holds no pair of words. Give a word and its translation a line.")
    return lexicon


def _respelled(words: list[str], spell: Speller) -> list[str]:
    """Each word is also kept only once, however many pairs it has."""
    first: dict[str, str] = {}
    words = list(map(first.setdefault, words, words))
    spellings = zip(first, spell(list(first)), strict=True)
    changes = {old: new for old, new in spellings if old != new}
    return list(map(changes.get, words, words)) if changes else words


def check_coverage(
    lexicon: Lexicon,
    name: str,
    pair: LanguagePair,
    source_index: Mapping[str, int],
    target_index: Mapping[str, int],
    *,
    may_be_uncovered: bool = False,
) -> None:
    """Refuse a dictionary whose columns are the other way round, or that fits neither way."""
    step = max(1, len(lexicon) // 20_000)
    sample = Lexicon(lexicon.sources[::step], lexicon.targets[::step])
    sample = sample.where(source != target for source, target in sample)
    forward = len(sample.rows(source_index, target_index))
    backward = len(sample.rows(target_index, source_index))
    # Single words must agree, or one stray pair would condemn a test set of unseen words.
    known = _known_words(sample, source_index, target_index)
    if backward > 3 * forward and _known_words(sample, target_index, source_index) > known:
        raise InputError(
            f"{name}: the columns seem to be in the opposite order. As {pair[0]}:{pair[1]}, "
            f"{forward / len(sample):.1%} of the pairs are in the vocabularies; reversed, "
            f"{backward / len(sample):.1%}.",
            Remedy.ORDER,
            pair=f"{pair[1]}:{pair[0]}",
        )
    if not (forward or may_be_uncovered or len(lexicon.rows(source_index, target_index))):
        sources = sum(word in source_index for word in set(lexicon.sources))
        targets = sum(word in target_index for word in set(lexicon.targets))
        cause = (
            f"{name}: coverage is 0%. None of its {len(lexicon):,} pairs has both words in the "
            f"vocabularies ({sources:,} {pair[0]} and {targets:,} {pair[1]} words are)."
        )
        if len(lexicon.word_by_word().rows(source_index, target_index)):
            raise InputError(
                f"{cause} Its entries are phrases, such as 'to go', which only the method auto "
                "can use. Use that, or write 'go'."
            )
        raise InputError(f"{cause} Check the languages and the encoding.", Remedy.MIN_COUNT)


def _known_words(lexicon: Lexicon, left: Mapping[str, int], right: Mapping[str, int]) -> int:
    return sum((source in left) + (target in right) for source, target in lexicon)
