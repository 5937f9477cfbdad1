"""Gives each language its spelling rule: learned from its inputs, or stated by the user."""

import re
import sys
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain

from isogloss.core.errors import InputError
from isogloss.space.language import Language
from isogloss.text.alphabet import confirmed, learn_alphabet
from isogloss.text.capitals import usual_forms
from isogloss.text.corpus import Corpus, encode_corpus
from isogloss.text.spelling import Fold, Spelling, typed
from isogloss.text.tokenizer import Tokenizer
from isogloss.text.usual import told_apart, variable, with_headwords, with_usual
from isogloss.text.variants import Meanings, learn_variants

Entries = Mapping[str, Collection[str]]
"""A language's headwords as they are written, each with its translations."""

_SAMPLE_LENGTH = 200_000
_SAMPLE_WORDS = 50_000
_CASED_LENGTH = 1_000_000

_CHARACTER = r"U\+[0-9A-Fa-f]{4,6}|."
_SIGN = re.compile(r"(a?)([^\w\s])(a?)").fullmatch
_FOLD = re.compile(rf"({_CHARACTER})([=~])({_CHARACTER}|)").fullmatch


@dataclass(frozen=True)
class Stated:
    """What ``--spelling`` says of a language, and whether more is to be learned."""

    rule: Spelling
    learns: bool

    def and_learned(self, learned: Spelling) -> Spelling:
        first, inside, last = (
            "".join(sorted({*getattr(self.rule, place), *getattr(learned, place)}))
            for place in ("first", "inside", "last")
        )
        return replace(self.rule, first=first, inside=inside, last=last, listed=learned.listed)


def read_rules(stated: Mapping[str, str] | None, codes: Collection[str]) -> dict[str, Stated]:
    stated = stated or {}
    if not isinstance(stated, Mapping) or not all(isinstance(v, str) for v in stated.values()):
        raise InputError('give a spelling rule for each language, as in {"ro": "ş=ș ţ=ț"}')
    if unknown := sorted(stated.keys() - set(codes)):
        raise InputError(f"--spelling names {unknown[0]!r}, not one of {', '.join(codes)}.")
    return {code: _read_rule(stated.get(code, "auto")) for code in codes}


def _read_rule(text: str) -> Stated:
    items = unicodedata.normalize("NFC", text).split()
    first, inside, last = "", "", ""
    folds: dict[str, dict[str, str]] = {"=": {}, "~": {}}
    for item in (item for item in items if item not in ("auto", "plain")):
        if sign := _SIGN(typed(item)):
            anywhere = not (sign[1] or sign[3])
            first += sign[2] * (not sign[1])
            inside += sign[2] * bool(anywhere or (sign[1] and sign[3]))
            last += sign[2] * (not sign[3])
        elif fold := _FOLD(item):
            folds[fold[2]][_character(fold[1])] = _character(fold[3])
        else:
            raise InputError(
                f"cannot read {item!r} in --spelling. Give auto, plain, a sign that is a letter "
                "(!a, a:a or a'), or two characters that are the same (ş=ș, or U+0301= for none)."
            )
    rule = Spelling(first, inside, last, (), tuple(folds["="].items()), tuple(folds["~"].items()))
    return Stated(rule, "auto" in items)


def _character(text: str) -> str:
    if len(text) > 1 and int(text[2:], 16) > sys.maxunicode:
        raise InputError(f"{text} in --spelling is no character.")
    return chr(int(text[2:], 16)) if len(text) > 1 else text


def spell_text(
    blocks: Iterator[str], tokenizer: Tokenizer, entries: Entries, stated: Stated, name: str
) -> tuple[Corpus, Tokenizer]:
    """Encode a corpus, and return it with the tokeniser that has its rule."""
    opening = next(blocks, "")
    tokenizer = tokenizer.for_text(" ".join([opening, *entries]))
    tokenizer = _with_alphabet(tokenizer, entries, opening, stated)
    sample: list[str] = []
    corpus = encode_corpus(_sampled(chain([opening], blocks), sample), tokenizer, name)
    counts = corpus.counted()
    rule, meanings = _with_variants(tokenizer, entries, counts, stated)
    words, headwords = variable(rule, list(counts), meanings, tokenizer.keep_case)
    rule = with_usual(rule, words, headwords, meanings, tokenizer.keep_case)
    usual = {old: new for old, new in zip(words, rule.respelled(words), strict=True) if old != new}
    if usual:
        corpus = corpus.respelled([usual.get(word, word) for word in corpus.words])
    rule = with_headwords(rule, headwords, replace(tokenizer, spelling=rule).word)
    if any(line != line.lower() for line in sample):
        rule = replace(rule, cased=tuple(sorted(usual_forms(sample, str.lower).values())))
    return corpus, replace(tokenizer, spelling=rule)


def _sampled(blocks: Iterable[str], sample: list[str]) -> Iterator[str]:
    """Pass the blocks on, and keep lines from all over them in ``sample``."""
    step = 1
    for block in blocks:
        sample += block.split("\n")[step - 1 :: step]
        if sum(map(len, sample)) > _CASED_LENGTH:
            del sample[1::2]
            step *= 2
        yield block


def spell_entries(tokenizer: Tokenizer, entries: Entries, stated: Stated) -> Tokenizer:
    """Return the tokeniser of a language that has no text."""
    tokenizer = _with_alphabet(tokenizer.for_text(" ".join(entries)), entries, "", stated)
    rule, meanings = _with_variants(tokenizer, entries, {}, stated)
    cased = tokenizer.keep_case
    headwords = variable(rule, [], meanings, cased)[1]
    rule = with_usual(rule, [], headwords, meanings, cased)
    rule = with_headwords(rule, headwords, replace(tokenizer, spelling=rule).word)
    return replace(tokenizer, spelling=rule)


def spell_vectors(language: Language, entries: Entries, stated: Stated) -> Language:
    """Give imported vectors a rule. Their words stay as they are, each with its own vector."""
    if language.tokenizer != Tokenizer.of_vectors() and stated == Stated(Spelling(), True):
        return language  # It comes from a space, with the rule that made its words.
    text = language.tokenizer.normalize(" ".join(language.words[:_SAMPLE_WORDS]))
    if text == text.lower():  # Then capitals tell no words apart.
        entries = _grouped(map(str.lower, entries), entries)
    tokenizer = _with_alphabet(language.tokenizer, entries, text, stated)
    # Vectors keep only their order, so go by Zipf's law.
    ranked = enumerate(dict.fromkeys(text.split()), 1)
    counts = {word: 100 * _SAMPLE_WORDS // rank for rank, word in ranked}
    rule, meanings = _with_variants(tokenizer, entries, counts, stated)
    apart = told_apart(meanings, meanings, rule.loose_key)
    rule = replace(rule, apart=tuple(sorted(apart)))
    matched = replace(language, tokenizer=replace(tokenizer, spelling=rule))
    others = (word for word in meanings if word not in apart and " " not in word)
    usual = tuple(word for word in others if matched.spell(word) not in matched.index)
    rule = replace(with_headwords(rule, meanings, matched.spell), usual=usual)
    return replace(language, tokenizer=replace(tokenizer, spelling=rule))


def _with_alphabet(tokenizer: Tokenizer, entries: Entries, text: str, stated: Stated) -> Tokenizer:
    tokenizer, learned = replace(tokenizer, spelling=Spelling()), Spelling()
    if stated.learns and not tokenizer.pretokenized:
        sample = tokenizer.normalize(text[:_SAMPLE_LENGTH])
        learned = learn_alphabet(_normalized(tokenizer, entries), sample)
    return replace(tokenizer, spelling=stated.and_learned(learned))


def _with_variants(
    tokenizer: Tokenizer, entries: Entries, counts: Mapping[str, int], stated: Stated
) -> tuple[Spelling, Meanings]:
    """Return the rule with what the text has shown, and the headwords as it spells them."""
    rule = tokenizer.spelling
    if counts and rule.listed:
        headwords = set(Fold().of_all(_normalized(tokenizer, entries)))
        rule = stated.and_learned(confirmed(rule, counts, headwords))
    meanings = _grouped(replace(tokenizer, spelling=rule).words(list(entries)), entries)
    if not stated.learns:
        return rule, meanings
    lowered = meanings
    if tokenizer.keep_case:
        lowered = _grouped(map(str.lower, meanings), meanings)
        counts = {word.lower(): counts.get(word.lower(), n) for word, n in counts.items()}
    same, similar = learn_variants(counts, lowered)
    same, similar = (tuple(dict(f).items()) for f in (same + rule.same, similar + rule.similar))
    return replace(rule, same=same, similar=similar), meanings


def _normalized(tokenizer: Tokenizer, entries: Entries) -> list[str]:
    return list(map(str.strip, tokenizer.normalize("\n".join(entries)).split("\n")))


def _grouped(spellings: Iterable[str], entries: Entries) -> Meanings:
    """Give the headwords new spellings. Those that then agree share their translations."""
    meanings: dict[str, Collection[str]] = {}
    for word, senses in zip(spellings, entries.values(), strict=True):
        meanings[word] = [*meanings[word], *senses] if word in meanings else senses
    meanings.pop("", None)
    return meanings
