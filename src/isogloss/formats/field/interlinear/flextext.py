"""FLEx's interlinear texts, with their analyses.

Of the three kinds of guess in its schema, "guess" is the one that FLEx writes itself, and the only
one that every step of its importer tests for. So that is the ``analysisStatus`` that we write.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby, starmap
from xml.etree.ElementTree import Element, SubElement, fromstring, indent
from xml.sax.saxutils import escape, quoteattr

from isogloss.formats.field.flextext import items
from isogloss.formats.field.interlinear.documents import Document, named_roles
from isogloss.formats.field.interlinear.lines import SIGNS, mark, marked
from isogloss.formats.field.xml_files import DECLARATION, as_xml, tree_bytes, whole_tree
from isogloss.formats.languages import same_language
from isogloss.formats.sources import Source
from isogloss.text.interlinear import Morph, MorphKind, Parse, Sentence, Word, edges
from isogloss.text.lexicon import LanguagePair

_STATUS, _GUESS, _MARK = "analysisStatus", "guess", "auto"
_WRITTEN: dict[MorphKind, str] = {
    "prefix": "{}-",
    "suffix": "-{}",
    "infix": "-{}-",
    "proclitic": "{}=",
    "enclitic": "={}",
    "stem": "{}",
}


def kind_of(written: str) -> MorphKind:
    """What a morph's hyphens or equals signs show."""
    shape = written.replace(written.strip(SIGNS), "{}", 1)
    return next((kind for kind, own in _WRITTEN.items() if own == shape), "stem")


def with_signs(morph: Morph) -> str:
    return _WRITTEN[morph.kind].format(morph.text)


class FlexText(Document):
    suffix = ".flextext"

    def __init__(self, file: Source, pair: LanguagePair, named: str) -> None:
        self._root = root = whole_tree(file)
        roles = named_roles(named, file.name)
        forms, glosses = (
            Counter(each.get("lang", "") for each in root.iterfind(f".//item[@type='{kind}']"))
            for kind in ("txt", "gls")
        )
        source = roles.get("text") or _system(forms, pair[0]) or next(iter(forms), pair[0])
        target = roles.get("gloss") or roles.get("translation") or _system(glosses, pair[1])
        self._systems = source, target or pair[1]
        self.lacks = (
            f"in {self._systems[1]} for words in {source}. Its words are in "
            f"{', '.join(forms) or 'none'}, and its glosses in {', '.join(glosses) or 'none'}"
        )
        self._phrases: list[Element] = []
        self.sentences = []
        for text in root.iterfind("interlinear-text"):
            titles = [title for each in items(text, "title").values() for title in each]
            for phrase in text.iterfind(".//phrases/*"):  # Some versions call a phrase "word".
                self._phrases.append(phrase)
                self.sentences.append(self._sentence(phrase, titles[0] if titles else ""))

    def _sentence(self, phrase: Element, title: str) -> Sentence:
        source, target = self._systems
        text = _item(phrase, "txt", source)
        words = tuple(map(self._word, phrase.iterfind("words/word"))) or _split(text)
        ends = [phrase.get(f"{each}-time-offset", "") for each in ("begin", "end")]
        return Sentence(
            text or " ".join(each.text for each in words),
            words,
            _item(phrase, "gls", target),
            _item(phrase, "reference-label") or _item(phrase, "segnum"),
            phrase.get("speaker", ""),
            (int(ends[0]), int(ends[1])) if all(map(str.isdecimal, ends)) else None,
            title,
        )

    def _word(self, word: Element) -> Word:
        source, target = self._systems
        text = _item(word, "txt", source) or _item(word, "punct")
        morphs = tuple(map(self._morph, word.iterfind("morphemes/morph")))
        meaning, category = _item(word, "gls", target), _item(word, "pos")
        judged = word.find("morphemes")
        if not any(each.gloss for each in morphs):
            judged = word.find("item[@type='gls']") if meaning else judged
            if meaning and not (morphs and _is_guess(judged)):
                morphs = (Morph(morphs[0].text if len(morphs) == 1 else "", meaning),)
            elif morphs:
                judged, meaning = word.find("morphemes"), ""
        parse = Parse(morphs, meaning, category) if morphs else None
        if not _is_guess(judged):
            return Word(text, parse)
        if own := _item(word, _MARK):
            return marked(text, parse, [own])
        return Word(text, parse, guessed=True)

    def _morph(self, morph: Element) -> Morph:
        source, target = self._systems
        written, named = _item(morph, "txt", source), morph.get("type", "")
        kind = next((each for each in _WRITTEN if named.startswith(each)), None)
        is_stem = named.endswith(("root", "stem"))
        return Morph(
            written.strip(SIGNS + "*"),
            _item(morph, "gls", target).strip(SIGNS),
            "stem" if is_stem else kind or kind_of(written),
            _item(morph, "msa"),
            _item(morph, "cf", source),
            _item(morph, "hn"),
        )

    def rewritten(self, glossed: Iterable[Sentence]) -> Iterator[bytes]:
        for phrase, sentence in zip(self._phrases, glossed, strict=True):
            if not any(each.is_new for each in sentence.words):
                continue
            words = phrase.find("words")
            words = SubElement(phrase, "words") if words is None else words
            if found := words.findall("word"):
                for element, word in zip(found, sentence.words, strict=True):
                    if word.corrected:
                        self._make_way(element, word)
                    if word.is_new:
                        _add_parse(element, word, self._systems)
            else:
                words.extend(_elements(sentence.words, self._systems))
        for languages in self._root.iterfind("interlinear-text/languages"):
            if all(each.get("lang") != self._systems[1] for each in languages):
                SubElement(languages, "language", lang=self._systems[1])
        if self._root.find(".//run") is None:  # Between runs, white space would be text.
            indent(self._root)
        yield tree_bytes(self._root)

    def _make_way(self, element: Element, word: Word) -> None:
        """An analysis that is approved as it was stays whole. One that is corrected goes."""
        is_same = self._word(element).parse == word.parse
        for each in list(element):
            kind, is_own = each.get("type"), each.get("lang") == self._systems[1]
            is_analysis = each.tag == "morphemes" or kind == "pos" or (kind == "gls" and is_own)
            if kind == _MARK or (is_analysis and not is_same):
                element.remove(each)
            elif is_analysis:
                each.attrib.pop(_STATUS, None)


def _system(used: Counter[str], code: str) -> str:
    fitting = (each for each, _ in used.most_common() if same_language(each, code))
    return code if code in used else next(fitting, "")


def _item(parent: Element, kind: str, system: str | None = None) -> str:
    found = items(parent, kind)
    return (next(iter(found.values()), [""]) if system is None else found.get(system, [""]))[0]


def _is_guess(element: Element | None) -> bool:
    return element is not None and element.get(_STATUS, "").startswith(_GUESS)


def _split(text: str) -> tuple[Word, ...]:
    return tuple(map(Word, text.split()))


def _item_xml(kind: str, system: str, text: str, is_guess: bool = False) -> str:
    status = f' {_STATUS}="{_GUESS}"' * is_guess
    return (
        text and f'<item type="{kind}" lang={_quoted(system)}{status}>{escape(as_xml(text))}</item>'
    )


@lru_cache(256)
def _quoted(text: str) -> str:
    return quoteattr(as_xml(text))


@lru_cache(1 << 14)
def _parse_xml(text: str, parse: Parse, is_guess: bool, systems: LanguagePair) -> str:
    (source, target), morphs = systems, ""
    for each in parse.morphs:
        form = with_signs(each) if each.text else text * (len(parse.morphs) == 1)
        own = ("txt", source, form), ("cf", source, each.headword), ("hn", source, each.homograph)
        about = ("gls", target, each.gloss), ("msa", target, each.part_of_speech)
        morphs += f'<morph type="{each.kind}">{"".join(starmap(_item_xml, (*own, *about)))}</morph>'
    status = f' {_STATUS}="{_GUESS}"' * is_guess
    return (
        f"<morphemes{status}>{morphs}</morphemes>"
        + _item_xml("gls", target, parse.meaning or parse.gloss * parse.is_glossed, is_guess)
        + _item_xml("pos", target, parse.part_of_speech, is_guess)
    )


@lru_cache(1 << 14)
def _word_xml(word: Word, systems: LanguagePair) -> str:
    """FLEx keeps punctuation apart from its word."""
    before, text, after = edges(word.text)
    own = _item_xml("txt", systems[0], text)
    if text and word.parse:
        own += _parse_xml(text, word.parse, word.guessed, systems)
        own += _item_xml(_MARK, systems[1], mark(word) * word.by_us, True)
    parts = _item_xml("punct", systems[0], before), own, _item_xml("punct", systems[0], after)
    return "".join(f"<word>{each}</word>\n" for each in parts if each)


def _elements(words: Iterable[Word], systems: LanguagePair) -> Element:
    return fromstring(f"<words>{''.join(_word_xml(each, systems) for each in words)}</words>")


def _add_parse(element: Element, word: Word, systems: LanguagePair) -> None:
    if _item(element, _MARK):
        element[:] = [
            each for each in element if not (_is_guess(each) or each.get("type") == _MARK)
        ]
    # Among a person's morphs FLEx would take a guess as approved, and so it would a category.
    is_cut = element.find("morphemes/morph") is not None
    element[:] = [each for each in element if is_cut or each.tag != "morphemes"]
    for new in _elements([word._replace(text=edges(word.text)[1])], systems)[0][1:]:
        kind = new.get("type", "")
        if not (_item(element, kind, systems[1]) or (is_cut and kind in ("", "pos"))):
            element.append(new)


def new_file(sentences: Iterable[Sentence], pair: LanguagePair) -> Iterator[bytes]:
    """A text for each title, and a paragraph for each sentence."""
    source, target = map(_quoted, pair)
    languages = f'<language lang={source} vernacular="true"/><language lang={target}/>'
    yield f'{DECLARATION}<document version="2">\n'.encode()
    for title, own in groupby(sentences, key=lambda each: each.title):
        yield f"<interlinear-text>{_item_xml('title', pair[1], title)}<paragraphs>\n".encode()
        yield from (_paragraph(each, pair).encode() for each in own)
        yield f"</paragraphs><languages>{languages}</languages></interlinear-text>\n".encode()
    yield b"</document>\n"


def _paragraph(sentence: Sentence, pair: LanguagePair) -> str:
    about = f" speaker={_quoted(sentence.speaker)}" * bool(sentence.speaker)
    for end, time in zip(("begin", "end"), sentence.times or (), strict=False):
        about += f' {end}-time-offset="{time}"'
    # People see the first, and FLEx keeps the second.
    places = (
        _item_xml(kind, pair[1], sentence.reference) for kind in ("segnum", "reference-label")
    )
    return (
        f"<paragraph><phrases><phrase{about}>{_item_xml('txt', pair[0], sentence.text)}"
        f"{''.join(places)}<words>\n{''.join(_word_xml(each, pair) for each in sentence.words)}"
        f"</words>{_item_xml('gls', pair[1], sentence.translation)}"
        "</phrase></phrases></paragraph>\n"
    )
