"""Glosses whole texts, from the files that linguists work in and back to them."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator

from isogloss.core import progress
from isogloss.formats.corpora.read import CorpusSource
from isogloss.formats.field.interlinear.read import read_text
from isogloss.formats.field.interlinear.write import check_output, write_glossed
from isogloss.formats.sources import Encoding, Source
from isogloss.space.space import Space
from isogloss.store.files import FilePath
from isogloss.tasks.gloss.glosser import Glosser
from isogloss.tasks.gloss.record import Gloss
from isogloss.text.interlinear import Sentence

logger = logging.getLogger(__name__)


def gloss_documents(
    space: Space,
    documents: CorpusSource,
    source: str,
    target: str,
    *,
    out: FilePath,
    encoding: Encoding = "utf-8",
) -> dict[str, int]:
    """Write ``documents`` with glosses to ``out``, whose extension chooses the format.

    Return how many words were "kept" as they were, "repeated" from an entry or an earlier
    analysis, "guessed", or left "unknown".
    """
    given = Source.of(documents, encoding, "the documents")
    check_output(out, [each.path for each in given.parts()])
    glosser, counts = Glosser(space, source, target), Counter[str]()
    files, sentences = read_text(given, glosser.pair)

    def counted(found: Iterable[tuple[Sentence, list[Gloss]]]) -> Iterator[Sentence]:
        with progress.task("Glossing", unit="sentences") as advance:
            for sentence, _ in found:
                counts.update(_kinds(sentence))
                advance(1)
                yield sentence

    write_glossed(counted(glosser.sentences(sentences, given.name)), out, glosser.pair, files)
    found = {kind: counts[kind] for kind in ("kept", "repeated", "guessed", "unknown")}
    logger.info("Words: %s", ", ".join(f"{count:,} {kind}" for kind, count in found.items()))
    return found


def _kinds(sentence: Sentence) -> Iterator[str]:
    for word in (each for each in sentence.words if not each.is_punctuation):
        if not (word.parse and word.parse.is_glossed):
            yield "unknown"
        else:
            yield "kept" if not word.by_us else "repeated" if word.repeated else "guessed"
