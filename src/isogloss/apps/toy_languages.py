"""Generates two inflecting languages that talk about the same world.

Like real text they have irregular forms, a long tail of rare words and typing slips, so that a
weaker method scores lower.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, product
from random import Random
from typing import TypeVar

_TOPICS = (  # Irregular forms follow a slash. Guard, cook and paint are also verbs.
    "horse cow goat barn field farmer goose/geese meadow pig hen mouse/mice ox/oxen",
    "ship sailor harbour island whale anchor storm wave captain boat man/men sail",
    "street market baker bridge tower guard shop garden lamp clock woman/women mayor",
    "teacher child/children book pencil lesson letter desk poem map paint shelf/shelves ruler",
    "tree owl hunter wolf/wolves river bear path cabin bird stone leaf/leaves mushroom",
    "cook kettle spoon onion oven plate apple knife/knives bowl lemon cake loaf/loaves",
)
_VERBS = "help find/found follow visit want hold/held pull bring/brought call paint guard cook"
_ADJECTIVES = "old new big small red green dark bright warm cold quiet loud heavy light"
# Each form has words that agree with it, as in real text. Nothing else could tell forms apart.
_DETERMINERS = (("the", "this", "that", "one", "each"), ("the", "these", "those", "two", "many"))
_TENSES = (  # For a singular subject, then a plural one: auxiliary, suffix, Toy's suffix, adverb.
    (("", "s", "ti", "often"), ("", "ed", "mun", "yesterday"), ("is", "ing", "sko", "now")),
    (("", "", "wel", "often"), ("", "ed", "mun", "yesterday"), ("are", "ing", "sko", "now")),
)
_CASES = {"": "", "near": "da", "with": "nen", "from": "sta"}
_PLURALS, _SUBJECT_MARKER = ("lar", "mit"), "wa"
_IRREGULAR = 0.15  # The share of Toy's nouns and verbs with another stem in the plural or past.
_STRAY = 0.1  # The chance that a word is not one of its noun's usual company.
_SLIP = 0.01

Pairs = list[tuple[str, str]]
_Forms = dict[tuple[object, ...], tuple[str, str]]  # (Toy, English) by word and inflection.
_Choice = TypeVar("_Choice")


@dataclass(frozen=True)
class SentencePair:
    """``words`` and their Universal Dependencies ``tags``, by language. Links are (toy, en) places.

    Articles, auxiliaries, prepositions and Toy's subject marker have no link.
    """

    words: dict[str, list[str]]
    tags: dict[str, list[str]]
    links: list[tuple[int, int]]

    def text(self, code: str) -> str:
        return _written(self.words[code])


@dataclass(frozen=True)
class ToyData:
    """``held_out`` words are in the text but not the dictionary; ``unseen`` are in neither."""

    corpora: dict[str, list[str]]
    dictionary: Pairs
    held_out: Pairs
    unseen: Pairs
    parallel: list[SentencePair]


def generate(sentences: int = 15_000, seed: int = 0, parallel: int = 0) -> ToyData:
    """Return unpaired text in "toy" and "en", and ``parallel`` more sentences in both.

    Toy has cases, and puts an adjective after its noun and the verb last.
    """
    world = _World(random := Random(seed))
    forms = world.nouns | world.verbs
    unseen = random.sample([*world.nouns.values()], len(world.nouns) // 10)
    banned = {form for form, _ in unseen}
    events = (each for each in world.events() if banned.isdisjoint(word.toy for word in each[0]))
    toy = [[world.typed(w.toy) for w in words] for words, _ in islice(events, sentences)]
    english = [[world.typed(w.en) for w in words] for _, words in islice(events, sentences)]
    in_toy, in_english = set(chain(*toy)), set(chain(*english))

    # No form of an unlisted word is in the dictionary, so only its usage tells what it means.
    unlisted = [*world.subjects[2::5], *world.classes[1][2::5]]
    lacking = [pair for key, pair in forms.items() if key[0] in unlisted or world.chance(0.2)]
    held_out = [pair for pair in lacking if pair[0] in in_toy and pair[1] in in_english]
    dictionary = [pair for pair in forms.values() if pair not in lacking and pair not in unseen]
    dictionary += [(form, word) for word, form in world.uninflected.items()]
    corpora = {"toy": [*map(_written, toy)], "en": [*map(_written, english)]}
    pairs = [world.paired(*each) for each in islice(events, parallel)]
    return ToyData(corpora, dictionary, held_out, unseen, pairs)


def _written(words: list[str]) -> str:
    return " ".join(words).capitalize() + "."


@dataclass(eq=False, slots=True)
class _Word:
    """One word of a sentence in each language, or "" where a language has none."""

    toy: str
    en: str
    tag: str


class _World:
    def __init__(self, random: Random) -> None:
        self.random = random
        syllables = [consonant + vowel for consonant in "bfghjkprvz" for vowel in "aeiou"]
        self._stems = map("".join, random.sample([*product(syllables, repeat=3)], 300))
        topics = [words.split() for words in _TOPICS]
        self.subjects = [noun for rank in zip(*topics, strict=True) for noun in rank]
        self.classes = _ADJECTIVES.split(), _VERBS.split(), self.subjects
        self.company = {
            noun: [random.sample(group, 4) for group in (*self.classes[:2], topic)]
            for topic in topics
            for noun in topic
        }
        plain = [*self.classes[0], *(adverb for *_, adverb in _TENSES[0])]
        plain += [word for words in _DETERMINERS for word in words if word != "the"]
        self.uninflected = {word: next(self._stems) for word in plain}
        self.nouns: _Forms = {}
        for noun in self.subjects:
            stem, other, base, irregular = self._principal_parts(noun)
            numbers = (stem, base), (other + random.choice(_PLURALS), irregular or base + "s")
            for (number, (toy, english)), case in product(enumerate(numbers), _CASES):
                self.nouns[noun, number, case] = toy + _CASES[case], english
        self.verbs: _Forms = {}
        for verb in self.classes[1]:
            stem, other, base, irregular = self._principal_parts(verb)
            for _, ending, suffix, _ in _TENSES[0] + _TENSES[1]:
                self.verbs[verb, ending] = stem + suffix, base + ending
            self.verbs[verb, "ed"] = other + "mun", irregular or base + "ed"

    def _principal_parts(self, entry: str) -> tuple[str, str, str, str]:
        """Return Toy's two stems, the English base, and its irregular form if it has one."""
        stem, (base, _, irregular) = next(self._stems), entry.partition("/")
        return stem, next(self._stems) if self.chance(_IRREGULAR) else stem, base, irregular

    def events(self) -> Iterator[tuple[list[_Word], list[_Word]]]:
        """Yield the words of a sentence in Toy's order, and in English order."""
        while True:
            subject, number = self._any(self.subjects), self._any((0, 1))
            auxiliary, ending, _, adverb = self._any(_TENSES[number])
            verb = _Word(*self.verbs[self._companion(subject, 1), ending], "VERB")
            doer = self._phrase(subject, number, "")
            case = self._any([*_CASES])
            other = self._phrase(self._companion(subject, 2), self._any((0, 1)), case)
            time = [_Word(self.uninflected[adverb], adverb, "ADV")] * self.chance(0.8)
            front = [*doer[0], _Word(_SUBJECT_MARKER, "", "PART")], other[0]
            first, second = front[::-1] if self.chance(0.2) else front
            english = [*doer[1], _Word("", auxiliary, "AUX"), verb, *other[1], *time]
            toy = [*first, *second, *time, verb]
            yield [word for word in toy if word.toy], [word for word in english if word.en]

    def _phrase(self, noun: str, number: int, case: str) -> tuple[list[_Word], list[_Word]]:
        pointer, quality = self._any(_DETERMINERS[number]), self._companion(noun, 0)
        determiner = _Word(self.uninflected.get(pointer, ""), pointer, "DET")
        adjective = [_Word(self.uninflected[quality], quality, "ADJ")] * self.chance(0.8)
        head = _Word(*self.nouns[noun, number, case], "NOUN")
        preposition = _Word("", case, "ADP")
        return [determiner, head, *adjective], [preposition, determiner, *adjective, head]

    def paired(self, toy: list[_Word], english: list[_Word]) -> SentencePair:
        return SentencePair(
            {"toy": [self.typed(w.toy) for w in toy], "en": [self.typed(w.en) for w in english]},
            {"toy": [word.tag for word in toy], "en": [word.tag for word in english]},
            [(place, english.index(word)) for place, word in enumerate(toy) if word.en],
        )

    def typed(self, word: str) -> str:
        if not self.chance(_SLIP):
            return word
        place = self.random.randrange(len(word))
        return word[: place + 1] + word[place:]

    def _companion(self, noun: str, kind: int) -> str:
        """Return an adjective (0), a verb (1) or another noun (2) to go with a noun."""
        return self._any((self.classes if self.chance(_STRAY) else self.company[noun])[kind])

    def _any(self, choices: Sequence[_Choice]) -> _Choice:
        """Draw by Zipf's law, the first choice most often."""
        return choices[int((len(choices) + 1) ** self.random.random()) - 1]

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability
