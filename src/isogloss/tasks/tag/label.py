"""Tags any amount of text, a batch of lines at a time."""

from collections.abc import Iterable, Iterator, Mapping

from isogloss.core.threads import limited_to
from isogloss.formats.field.projects import find_unread
from isogloss.formats.field.read import read_lines
from isogloss.formats.sources import Encoding, Source, by_language
from isogloss.formats.tagged.schemes import PLAIN
from isogloss.formats.tagged.write import TaggedLine
from isogloss.space.space import Space
from isogloss.store.files import FilePath
from isogloss.tasks.classify.transfer import only_item
from isogloss.tasks.foreign import LanguageGuard
from isogloss.tasks.tag.tagger import Tagger, load_tagger
from isogloss.tasks.tag.text import offsets, splitter
from isogloss.text.tokenizer import refuse_unsegmented

_CHARACTERS_PER_BATCH = 300_000


def label_tokens(
    space: Space,
    tagger: Tagger | FilePath,
    documents: Mapping[str, FilePath | Iterable[str]],
    *,
    pretokenized: bool = False,
    threads: int | None = None,
    encoding: Encoding = "utf-8",
) -> Iterator[TaggedLine]:
    """Tag ``{"lug": lines}``, a path or strings, by a tagger or its file, as the result is read.

    Every line gets a result, even a blank one. With ``pretokenized``, only spaces part tokens.
    A text in another language is refused, and a foreign line in it has ``O`` or ``_`` for tags.
    """
    language, source = only_item(by_language(documents, encoding), "documents", "lug")
    model = tagger if isinstance(tagger, Tagger) else load_tagger(tagger)
    model.check(space, language)
    tokenizer = space[language].tokenizer
    split = str.split if pretokenized else splitter(tokenizer)
    guard, no_tag = LanguageGuard(space, language), "_" if model.scheme == PLAIN else "O"

    def labelled() -> Iterator[TaggedLine]:
        number = 0
        for lines in _batches(_lines(source, language)):
            if not (number or pretokenized or tokenizer.segmenter):
                refuse_unsegmented("\n".join(lines), source.name)
            sentences = [*map(split, lines)]
            foreign = guard.foreign_lines(sentences, source.name)
            with limited_to(threads):
                answers = model.tag(space, sentences, language)
            for line, tokens, found, skip in zip(lines, sentences, answers, foreign, strict=True):
                number += 1
                tags = [no_tag] * len(tokens) if skip else found
                yield TaggedLine(number, line, tokens, tags, offsets(line, tokens))

    return labelled()


def _lines(source: Source, language: str) -> Iterator[str]:
    if project := find_unread(source):
        return map(str.strip, read_lines(project, language))
    return (line for _, line in source.lines())


def _batches(lines: Iterable[str]) -> Iterator[list[str]]:
    batch, size = [], 0
    for line in lines:
        batch.append(line)
        if (size := size + len(line) + 1) >= _CHARACTERS_PER_BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
