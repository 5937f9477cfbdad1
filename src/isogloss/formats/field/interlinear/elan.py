"""ELAN's files as interlinear texts: a tier of words with tiers below it, or whole lines."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from isogloss.formats.field.elan import Annotation, read_annotations
from isogloss.formats.field.interlinear.documents import Document, named_roles
from isogloss.formats.field.interlinear.elan_roles import tiers_with_roles
from isogloss.formats.field.interlinear.elan_writing import Editor
from isogloss.formats.field.interlinear.flextext import kind_of
from isogloss.formats.field.interlinear.lines import SIGNS, Lines, marked, parse_of, read_lines
from isogloss.formats.field.xml_files import tree_bytes, whole_tree
from isogloss.formats.sources import Source
from isogloss.text.interlinear import BLANK, Morph, Parse, Sentence, Word, with_kinds
from isogloss.text.lexicon import LanguagePair


class ElanText(Document):
    suffix = ".eaf"

    def __init__(self, file: Source, pair: LanguagePair, named: str) -> None:
        self._name, self._root = file.name, whole_tree(file)
        self._annotations = annotations = read_annotations(file)[0]
        roles = named_roles(named, file.name)
        self._tiers = tiers = tiers_with_roles(self._root, annotations, pair, roles, file.name)
        self.lacks = f"on a tier such as ge or gloss. Its tiers are: {', '.join(tiers)}"
        self._children: dict[Annotation | None, list[Annotation]] = defaultdict(list)
        self._by_time: dict[tuple[object, ...], str] = {}
        for name, own in annotations.items():
            for each in sorted(own, key=lambda each: each.start):
                self._children[each.parent].append(each)
                if each.parent is None:
                    self._by_time[tiers[name].role, each.start, each.end] = each.text
        found = [each for name in self._sentence_tiers() for each in annotations[name]]
        self._wholes = sorted(found, key=lambda each: [above.start for above in _lineage(each)])
        self.sentences = list(map(self._sentence, self._wholes))

    def _sentence_tiers(self) -> list[str]:
        """Those that words divide, and of the other text tiers one for each top tier."""
        tiers = self._tiers
        chosen = list(dict.fromkeys(each.parent for each in tiers.values() if each.role == "words"))

        def top(name: str) -> str:
            return top(tiers[name].parent) if tiers[name].parent in tiers else name

        texts = [each for each in tiers.values() if each.role == "text"]
        divided = {each.parent for each in texts if each.constraint != "Symbolic_Association"}
        for each in texts:
            is_filled = any(own.text for own in self._annotations[each.name])
            if is_filled and each.name not in divided and top(each.name) not in map(top, chosen):
                chosen.append(each.name)
        return chosen

    def _below(self, parent: Annotation, role: str) -> list[Annotation]:
        """Those of the first tier with this role that has any text here, or else any at all."""
        found = [each for each in self._children[parent] if self._tiers[each.tier].role == role]
        first = max(found, key=lambda each: bool(each.text), default=None)
        return [each for each in found if first and each.tier == first.tier]

    def _text(self, parent: Annotation, role: str, joint: str = " ") -> str:
        return joint.join(each.text for each in self._below(parent, role) if each.text)

    def _beside(self, whole: Annotation, role: str) -> str:
        """A sentence's line, wherever it hangs: from it, from another line, or from above."""
        owners = [whole, *(o for r in ("text", "morphemes") for o in self._below(whole, r))]
        if whole.parent and sum(o.tier == whole.tier for o in self._children[whole.parent]) == 1:
            owners.append(whole.parent)
        found = [self._text(each, role) for each in owners]
        found += [each.text for each in _lineage(whole) if self._tiers[each.tier].role == role]
        timed = next((each for each in reversed(_lineage(whole)) if each.is_timed), whole)
        return next(filter(None, found), self._by_time.get((role, timed.start, timed.end), ""))

    def _sentence(self, whole: Annotation) -> Sentence:
        tier, lineage = self._tiers[whole.tier], _lineage(whole)
        text = whole.text if tier.role in ("text", "") else self._beside(whole, "text")
        lines = Lines(text, *(self._beside(whole, role) for role in Lines._fields[1:]))
        words, fault = read_lines(lines)
        if parts := self._below(whole, "words"):
            by_line = words if len(words) == len(parts) else [Word("")] * len(parts)
            read = [self._word(*each) for each in zip(parts, by_line, strict=True)]
            words, fault = [word for word, _ in read], max(fault, *(fault for _, fault in read))
        timed = next((each for each in reversed(lineage) if each.is_timed), whole)
        place = f"{self._name}, tier {whole.tier} at {timed.start[0] / 1000:.1f} s"
        return Sentence(
            text or " ".join(each.text for each in words),
            tuple(words),
            self._beside(whole, "translation"),
            self._beside(whole, "reference"),
            next(filter(None, (self._tiers[each.tier].speaker for each in lineage)), ""),
            (timed.start[0], timed.end[0]),
            fault=fault and f"{place}: {fault}",
        )

    def _word(self, word: Annotation, by_line: Word) -> tuple[Word, str]:
        parts = [each for each in self._below(word, "morphemes") if each.text]
        meaning, category = self._text(word, "gloss", "."), self._text(word, "pos")
        glosses = [self._text(each, "gloss", ".") for each in parts]
        fits = True
        if len(parts) > 1 and (any(glosses) or not meaning):
            morphs = [
                Morph(
                    each.text.strip(SIGNS),
                    gloss.strip(SIGNS).replace(BLANK, ""),
                    kind_of(each.text),
                    self._text(each, "pos").strip(SIGNS),
                )
                for each, gloss in zip(parts, glosses, strict=True)
            ]
            if all(each.kind == "stem" for each in morphs):
                morphs = list(with_kinds(morphs, "-" * len(morphs)))
            parse: Parse | None = Parse(tuple(morphs), meaning, category)
        else:  # One annotation may hold all of a word's morphemes, or all of its glosses.
            form, gloss = "-".join(each.text.strip(SIGNS) for each in parts), "".join(glosses)
            category = category or "".join(self._text(each, "pos") for each in parts[:1])
            parse, fits = parse_of(form, gloss or meaning, category)
            fits |= not gloss or len(parts) == 1  # An uncut word may have a gloss in parts.
        if not parse and by_line.parse:
            return by_line._replace(text=word.text), ""
        fault = "" if fits else f"{word.text!r} has not as many morphemes as glosses"
        return marked(word.text, parse, [self._text(word, "marks")]), fault

    def rewritten(self, glossed: Iterable[Sentence]) -> Iterator[bytes]:
        morphs = (
            each.text
            for name, tier in self._tiers.items()
            for each in self._annotations[name]
            if tier.role == "morphemes" and each.text
        )
        kinds = set(map(kind_of, morphs))
        editor = Editor(self._root, self._tiers, self._children, has_signs=kinds != {"stem"})
        for whole, before, after in zip(self._wholes, self.sentences, glossed, strict=True):
            if before.fault or not any(each.is_new for each in after.words):
                continue
            parts = self._below(whole, "words") or editor.add_words(whole, after.words)
            for part, earlier, word in zip(parts, before.words, after.words, strict=True):
                if word.is_new:
                    editor.add_parse(part, word, replaces=earlier.by_us or word.corrected)
        editor.finish()
        yield tree_bytes(self._root)


def _lineage(annotation: Annotation) -> list[Annotation]:
    return [*_lineage(annotation.parent), annotation] if annotation.parent else [annotation]
