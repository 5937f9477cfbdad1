"""Tags any amount of text, a batch of lines at a time."""

import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

from isogloss.core.errors import InputError
from isogloss.core.threads import limited_to
from isogloss.formats.files import (
    FilePath,
    local_path,
    read_text,
    refuse_structured,
    split_lines,
    visible_files,
)
from isogloss.formats.sources import Encoding, encoding_of, name_of
from isogloss.formats.tagged.write import TaggedLine
from isogloss.space.space import Space
from isogloss.tasks.classify.transfer import only_item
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
    """
    language, source = only_item(documents, "documents", "lug")
    model = tagger if isinstance(tagger, Tagger) else load_tagger(tagger)
    model.check(space, language)
    tokenizer = space[language].tokenizer
    split = str.split if pretokenized else splitter(tokenizer)

    def labelled() -> Iterator[TaggedLine]:
        number = 0
        for lines in _batches(_lines(source, encoding)):
            if not (number or pretokenized or tokenizer.segmenter):
                refuse_unsegmented("\n".join(lines), name_of(source, "the text"))
            sentences = [*map(split, lines)]
            with limited_to(threads):
                answers = model.tag(space, sentences, language)
            for line, tokens, tags in zip(lines, sentences, answers, strict=True):
                number += 1
                yield TaggedLine(number, line, tokens, tags, offsets(line, tokens))

    return labelled()


def _lines(source: FilePath | Iterable[str], encoding: Encoding) -> Iterator[str]:
    if not isinstance(source, str | os.PathLike):
        for line in source if isinstance(source, Iterable) else [None]:
            if not isinstance(line, str) or hasattr(source, "columns"):
                raise InputError("give the documents as a path, or as strings, one for each line")
            yield line
        return
    is_folder = local_path(source).is_dir()
    if not (paths := visible_files(source) if is_folder else [source]):
        raise InputError(f"{source} is a folder with no text in it. Check the path.")
    for path in paths:
        blocks = read_text(path, encoding=encoding_of(source, encoding))
        refuse_structured(first := next(blocks), path, "Extract its text, one sentence a line.")
        for _, lines in split_lines(chain([first], blocks), path):
            yield from lines


def _batches(lines: Iterable[str]) -> Iterator[list[str]]:
    batch, size = [], 0
    for line in lines:
        batch.append(line)
        if (size := size + len(line) + 1) >= _CHARACTERS_PER_BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
