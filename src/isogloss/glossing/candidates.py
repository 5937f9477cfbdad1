"""The parses that a word may have, each described by named features for the network."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from math import exp, log, log1p
from typing import NamedTuple

import numpy as np

from isogloss.glossing.clues import Token
from isogloss.glossing.inventory import BOUNDARY, STEM, Unit, frame
from isogloss.glossing.memory import Memory, Question, category_clues, questions
from isogloss.glossing.parsing import Parser
from isogloss.glossing.tally import Tally
from isogloss.glossing.wording import Translation
from isogloss.text.interlinear import Morph, Parse

_OF_WORD = (
    *("known", "uses", "share", "word_uses", "rivals", "size", "letters", "morphs", "chance"),
    *("chance_share", "unknown", "unknown_letters", "changed", "silent", "rarest", "stem_uses"),
    *("stem_letters", "stems", "frame", "new_joints", "paradigm", "joints", "ending", "opening"),
    *("capital_gloss", "has_forms", "unsettled"),
)
_OF_SENTENCE = (
    *("word_context", "end_context", "piece_context", "context_gain", "found", "evidence"),
    *("claimed", "translated", "name"),
)
_COMPARED = ("paradigm", "joints", "ending", "opening", *_OF_SENTENCE[1:6])
FEATURES = (*_OF_WORD, *_OF_SENTENCE, *(f"{name}_behind" for name in _COMPARED))

_COLUMNS = [FEATURES.index(name) for name in _COMPARED]
_MOST_KNOWN = 12
_LEAST = -6.0  # The log chance of an answer that a question never had.


class Candidates(NamedTuple):
    """A word's parses, the likeliest first, with what holds of them in any sentence."""

    parses: list[Parse]
    units: list[tuple[Unit, ...]]
    features: np.ndarray
    answers: list[list[tuple[Question, str]]]
    is_known: bool


def candidates(memory: Memory, parser: Parser, word: str, forms: Sequence[str]) -> Candidates:
    """The linguist's own parses of a word, or else new ones. Any ``forms`` are its morphs."""
    by_gloss = Tally()
    for parse, count in memory.parses[word].items():
        if not forms or [memory.spell(each.text) for each in parse.morphs] == list(forms):
            by_gloss.add((), parse.gloss, count)
            by_gloss.add(parse.gloss, parse, count)
    if known := by_gloss[()]:
        glosses = sorted(known, key=known.__getitem__)[::-1][:_MOST_KNOWN]  # Of equals, the latest.
        parses = [by_gloss.commonest(gloss) for gloss in glosses]
        paths = [(parser.score(memory.units[word, p]), memory.units[word, p]) for p in parses]
        uses = [known[gloss] for gloss in glosses]
    else:
        paths = parser.parses(word, forms)
        parses, uses = [_parse_of(memory, units) for _, units in paths], [0.0] * len(paths)
    best = max((score for score, _ in paths), default=0)
    total = best + log(sum(exp(score - best) for score, _ in paths) or 1)
    inventory, everywhere = memory.inventory, sum(uses)
    rows = [
        [
            *(bool(known), log1p(own), (own + 0.3) / (everywhere + 0.6) * bool(known)),
            *(log1p(everywhere), log(len(paths)), log1p(inventory.words), len(word), len(units)),
            *(max(score / (len(word) + 1), -6), max(score - total, -15)),
            *_of_units(memory, word, units),
            any(each.text for each in parse.morphs) and bool(known),
            _unsettled(memory, units),
        ]
        for parse, (score, units), own in zip(parses, paths, uses, strict=True)
    ]
    parses = [_with_pieces(parse, units) for parse, (_, units) in zip(parses, paths, strict=True)]
    answers = [questions(word, units) for _, units in paths]
    features = np.array(rows, np.float32)
    return Candidates(parses, [units for _, units in paths], features, answers, bool(known))


def _parse_of(memory: Memory, units: Sequence[Unit]) -> Parse:
    morphs = tuple(
        memory.inventory.morphs.commonest((each.like, each.gloss)) or Morph(each.piece, "")
        for each in units
    )
    categories = filter(None, map(memory.categories.commonest, category_clues(units)))
    return Parse(morphs, "", next(categories, ""))


def _with_pieces(parse: Parse, units: Sequence[Unit]) -> Parse:
    """Where the linguist wrote no morpheme line, the pieces stand for the forms."""
    both = zip(parse.morphs, units, strict=True)
    return parse._replace(morphs=tuple(m._replace(text=m.text or u.piece) for m, u in both))


def _of_units(memory: Memory, word: str, units: Sequence[Unit]) -> list[float]:
    inventory = memory.inventory
    unknown = [each.piece for each in units if not each.gloss]
    stems = [each for each in units if each.slot == STEM and each.gloss]
    counts = [inventory.pieces[each.gloss].get(each.like, 0) for each in units if each.gloss]
    joints = pairwise([BOUNDARY, *units, BOUNDARY])
    return [
        *(len(unknown), sum(map(len, unknown)), sum(each.piece != each.like for each in units)),
        *(sum(not each.piece for each in units), log1p(min(counts, default=0))),
        log1p(min((inventory.pieces.total(each.gloss) for each in stems), default=0)),
        *(min((len(each.piece) for each in stems), default=0), len(stems)),
        log1p(inventory.frames[()].get(frame(units), 0)),
        sum(right.slot not in inventory.slots[left.slot] for left, right in joints),
        *(inventory.paradigm_fit(units), inventory.joint_fit(units)),
        *inventory.analogies(word, units),
        any(each.gloss[0].isupper() for each in stems),
    ]


def _unsettled(memory: Memory, units: Sequence[Unit]) -> float:
    """How often its pieces have had other glosses, which even a word with one parse may get."""
    asked = (("piece", each.like) for each in units if each.gloss and each.piece)
    glosses = (each.gloss for each in units if each.gloss and each.piece)
    return sum(log(memory.answers.chance(q, g, 0.5)) for q, g in zip(asked, glosses, strict=True))


def described(
    memory: Memory,
    found: Candidates,
    token: Token,
    clues: np.ndarray,
    translation: Translation,
    claimed: Collection[int],
) -> np.ndarray:
    """Return the `FEATURES` of each candidate in a sentence."""
    asked = {q: memory.answers[q] for own in found.answers for q, _ in own}
    labels = list({label: None for counts in asked.values() if len(counts) > 1 for label in counts})
    scores = dict(zip(labels, memory.context.scores(labels, clues), strict=True))
    totals = {
        question: log(sum((n + 0.5) * exp(scores.get(label, 0)) for label, n in counts.items()))
        for question, counts in asked.items()
        if counts
    }
    rows = []
    for units, answers in zip(found.units, found.answers, strict=True):
        chances, gain = {"word": 0.0, "end": 0.0, "piece": 0.0}, 0.0
        for question, answer in answers:
            if count := asked[question].get(answer):
                chance = log(count + 0.5) + scores.get(answer, 0) - totals[question]
                chances[question[0]] += max(chance, _LEAST)
                if question[0] == "piece":
                    gain += chance - log(count / memory.answers.total(question))
            elif asked[question]:
                chances[question[0]] += _LEAST
        share = odds = is_claimed = 0.0
        stems = [each.gloss for each in units if each.slot == STEM and each.gloss]
        for gloss in stems if translation.words else ():
            own_share, own_odds = memory.wording.evidence(gloss, translation)
            share, odds = share + own_share / len(stems), odds + own_odds
            places = [at for part in translation.places(gloss) for at in part]
            is_claimed += bool(places) and all(at in claimed for at in places)
        about = bool(translation.words), token.is_name
        rows.append([*chances.values(), gain, share, odds, is_claimed, *about])
    features = np.concatenate([found.features, np.array(rows, np.float32)], axis=1)
    compared = features[:, _COLUMNS]
    return np.concatenate([features, compared - compared.max(axis=0)], axis=1)
