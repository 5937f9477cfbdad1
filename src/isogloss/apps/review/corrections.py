"""The glosses that a person has corrected or approved, kept by the text of their sentence."""

from collections.abc import Mapping, Sequence
from sqlite3 import Connection
from typing import Any

import msgspec

from isogloss.apps.review import journal
from isogloss.apps.review.decisions import Text, one_line
from isogloss.apps.review.journal import Change, Changed
from isogloss.apps.review.wording import in_quotes
from isogloss.core.errors import InputError
from isogloss.formats.field.interlinear.lines import parse_of
from isogloss.text.interlinear import Morph, Parse, Sentence, Word, edges


class Typed(msgspec.Struct, forbid_unknown_fields=True):
    """The three lines of a word, as a person wrote them."""

    morphemes: Text
    gloss: Text
    part_of_speech: Text = ""


class Analysis(msgspec.Struct, forbid_unknown_fields=True):
    """Of the word at a ``place``: what was ``typed``, or else the ``parse`` that was shown."""

    place: int
    parse: Parse | None = None
    typed: Typed | None = None


def record(
    tables: Connection, tab: str, sentence: Sentence, revision: int, given: Sequence[Analysis]
) -> Changed:
    """The file's own analyses are stored too, as the sentence is learned as a whole."""
    words = list(applied(tables, sentence)[1].words)
    for each in given:
        if not 0 <= each.place < len(words) or words[each.place].is_punctuation:
            raise InputError("That word is no longer in the text. Open the text again.")
        text = words[each.place].text
        parse = _parsed(text, each.typed) if each.typed else each.parse
        if not (parse and parse.is_glossed):
            raise InputError(f"Type a gloss for “{edges(text)[1]}” first.")
        words[each.place] = Word(text, parse, corrected=True)
    value = {"translation": sentence.translation, "words": list(map(_stored, words))}
    about = in_quotes(edges(text)[1]) if len(given) == 1 else f"{len(given)} words"
    change = Change(sentence.line, revision, value)
    return journal.record(tables, tab, "sentence", f"glossing {about}", [change])


def _parsed(text: str, typed: Typed) -> Parse | None:
    forms, gloss, category = (one_line(each) for each in msgspec.structs.astuple(typed))
    parse, fits = parse_of(forms, gloss, category)
    if not fits:
        raise InputError(
            f"“{forms}” and “{gloss}” need as many parts. Put a hyphen between two morphemes, "
            "and a dot between the words of one gloss."
        )
    if parse and len(parse.morphs) == 1 and not forms:
        return parse._replace(morphs=(parse.morphs[0]._replace(text=edges(text)[1]),))
    return parse


def _stored(word: Word) -> dict[str, Any]:
    if not (parse := word.approved):
        return {"text": word.text}
    named = parse._asdict() | {"morphs": [each._asdict() for each in parse.morphs]}
    return {"text": word.text, "parse": named, "corrected": word.corrected}


def _word(stored: Mapping[str, Any]) -> Word:
    if not (named := stored.get("parse")):
        return Word(stored["text"])
    parse = Parse(**named | {"morphs": tuple(Morph(**each) for each in named["morphs"])})
    return Word(stored["text"], parse, corrected=stored["corrected"])


def sentence_of(line: str, value: journal.Value) -> Sentence:
    return Sentence(line, tuple(map(_word, value["words"])), value["translation"])


def applied(tables: Connection, sentence: Sentence) -> tuple[int, Sentence]:
    """Return a sentence's revision, and the sentence with its corrections."""
    revision, value = journal.latest(tables, "sentence", sentence.line)
    stored = [*map(_word, value.get("words", ()))]
    if [each.text for each in stored] != [each.text for each in sentence.words]:
        return revision, sentence
    both = zip(stored, sentence.words, strict=True)
    return revision, sentence._replace(words=tuple(a if a.corrected else b for a, b in both))


def standing(tables: Connection) -> list[Sentence]:
    return [sentence_of(each.key, each.value) for each in journal.standing(tables, "sentence")]
