"""Importing this module gives spaCy the component "isogloss"."""

from typing import Any

from isogloss.core.errors import import_extra
from isogloss.core.limits import MAX_TOKEN_LENGTH
from isogloss.formats.tagged.schemes import spans_of
from isogloss.formats.tagged.write import conllu_column
from isogloss.space.space import load
from isogloss.tasks.analyse import Analyser
from isogloss.tasks.tag.tagger import load_tagger

spacy = import_extra("spacy", "spacy")


@spacy.Language.factory(
    "isogloss", default_config={"tagger": None}, assigns=["doc.tensor", "token.lemma"]
)
class Component:
    """Gives every word a vector, from its sub-words if need be, and a lemma.

    A ``tagger`` adds tags, or entities if it tags spans. It and the ``space`` are paths.
    """

    def __init__(self, nlp: Any, name: str, space: str, language: str, tagger: str | None) -> None:
        self._space, self._language = load(space), language
        self._analyse = Analyser.of(self._space, language)
        self._tagger = load_tagger(tagger) if tagger else None
        if self._tagger:
            self._tagger.check(self._space, language)

    def __call__(self, doc: Any) -> Any:
        own, texts = self._space[self._language], [token.text[:MAX_TOKEN_LENGTH] for token in doc]
        doc.tensor = own.lookup([own.spell(text) for text in texts])
        for token, analysis in zip(doc, self._analyse(texts), strict=True):
            is_word = len(token) <= MAX_TOKEN_LENGTH and own.spell(token.text)
            token.lemma_ = analysis.lemma if is_word else token.text
        self._tag(doc)
        return doc

    def _tag(self, doc: Any) -> None:
        if not (tagger := self._tagger):
            return
        spans = doc.sents if doc.has_annotation("SENT_START") else [doc]
        sentences = [[token for token in span if not token.is_space] for span in spans]
        texts = [[token.text for token in tokens] for tokens in sentences]
        column, names = conllu_column(tagger.tagset.tags, tagger.scheme), list[Any]()
        found = tagger.tag(self._space, texts, self._language)
        for tokens, tags in zip(sentences, found, strict=True):
            if column == "MISC":
                names += [
                    spacy.tokens.Span(doc, tokens[start].i, tokens[end - 1].i + 1, kind or "NAME")
                    for kind, start, end in spans_of(tags)
                ]
                continue
            for token, tag in zip(tokens, tags, strict=True):
                token.tag_ = tag
                if column == "UPOS":
                    token.pos_ = tag
        if column == "MISC":
            doc.ents = names
