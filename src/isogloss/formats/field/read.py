"""A field project as a dictionary, as a corpus, or as parallel text."""

import logging
from collections.abc import Iterator, Sequence
from itertools import product

from isogloss.core.errors import InputError, Remedy
from isogloss.core.limits import MAX_COLUMNS
from isogloss.formats.dictionaries.entries import Contents
from isogloss.formats.field import glosses
from isogloss.formats.field.kinds import Scripture, Tiered
from isogloss.formats.field.numbering import Verse
from isogloss.formats.field.projects import Project, find_project
from isogloss.formats.field.tiers import ANY, Tiers, texts
from isogloss.formats.sources import Source
from isogloss.text.grammar import Listed

logger = logging.getLogger(__name__)


def read_lexicon(file: Source, languages: tuple[str, str]) -> Contents | None:
    """Headwords with their glosses, or ``None`` if the file is in no field format."""
    if not (project := find_project(file)):
        return None
    tiers = _tiers(project, "words")
    source, target = tiers.choose(languages, project.named, project.path)
    pairs: list[tuple[str, str]] = []
    skipped = 0
    for row in tiers.rows:
        words, translations = texts(row, source), texts(row, target)
        if len(words) * len(translations) > MAX_COLUMNS:
            raise InputError(
                f"{project.path}: the entry {words[0]!r:.40} makes over {MAX_COLUMNS:,} pairs. "
                "Check that the file is a lexicon."
            )
        pairs += product(words, translations)
        skipped += not (words and translations)
    if not pairs:
        raise InputError(
            f"{project.path} holds no word under {source[0]!r} with a gloss under {target[0]!r}. "
            f"Its {tiers.noun} are: {', '.join(tiers.counts)}."
        )
    if skipped:
        logger.info(
            "%s: skipped %d of %d items: affixes, grammatical glosses, or no gloss in the language",
            project.path,
            skipped,
            len(tiers.rows),
        )
    listed = _listed(tiers, source, target, languages[1])
    return Contents(pairs, listed or _listed(tiers, target, source, languages[0]))


def read_headwords(file: Source, language: str) -> tuple[list[str], list[Listed]] | None:
    """Every headword, glossed or not, and its grammar in the commonest language of the glosses."""
    if not (project := find_project(file)):
        return None
    tiers = _tiers(project, "words")
    (own,) = tiers.choose([language], project.named, project.path)
    tags = tiers.languages or {name: name for name in tiers.counts}
    others = [n for n, _ in tiers.counts.most_common() if tags.get(n, ANY) != ANY and n not in own]
    listed = _listed(tiers, own, others[:1], tags[others[0]] if others else "")
    return [word for row in tiers.rows for word in texts(row, own)], listed


def _listed(tiers: Tiers, heads: list[str], meanings: list[str], glossed_in: str) -> list[Listed]:
    return [
        listed
        for forms, senses, category, morph_type in tiers.grammar
        for listed in glosses.listed(
            texts(forms, heads), texts(senses, meanings), category, morph_type, glossed_in
        )
    ]


def read_sentences(project: Project, languages: Sequence[str]) -> Iterator[list[str]]:
    """Yield each sentence in every one of ``languages``, as "" where it is missing."""
    if isinstance(project.kind, Scripture) and len(languages) == 1:
        # A psalm's title is a heading.
        return ([verse.text] for verse in read_verses(project) if verse.text and verse.last)
    tiers = _tiers(project, "sentences")
    chosen = tiers.choose(languages, project.named, project.path)
    return ([" ".join(texts(row, names)) for names in chosen] for row in tiers.rows)


def read_lines(project: Project, language: str) -> Iterator[str]:
    """The text of one language, a sentence or verse a line."""
    return (f"{text}\n" for (text,) in read_sentences(project, [language]) if text)


def read_verses(project: Project) -> list[Verse]:
    assert isinstance(project.kind, Scripture)
    if project.named:
        cause = f"{project.path} holds one language."
        raise InputError(cause, Remedy.NO_TIERS, tiers=project.named)
    verses: list[Verse] = []
    owners: dict[tuple[str, int], object] = {}
    for file in project.files:
        for verse in project.kind.verses(file):
            owner = owners.setdefault((verse.book, verse.chapter), file.name)
            if owner != file.name and verse.book:
                raise InputError(
                    f"{verse.book} {verse.chapter} is in both {owner} and {file.name}. "
                    "Give a folder that holds one translation, and each book once."
                )
            verses.append(verse)
    if not any(verse.text for verse in verses):
        raise InputError(f"{project.path} is {project.kind.name}, but no verse in it has any text.")
    _report_others(project)
    return verses


def _tiers(project: Project, unit: str) -> Tiers:
    if not isinstance(project.kind, Tiered):
        raise InputError(
            f"{project.path} is {project.kind.name}, which holds running text in one language.",
            Remedy.ONE_SIDE,
        )
    read = project.kind.words if unit == "words" else project.kind.sentences
    parts = [read(file) for file in project.files]
    languages: dict[str, str] | None = None
    if parts[0].languages is not None:
        languages = {}
        for file, part in zip(project.files, parts, strict=True):
            for name, tag in (part.languages or {}).items():
                if languages.setdefault(name, tag) != tag and not project.named:
                    raise InputError(
                        f"{project.path} mixes languages: {name} is {tag} in {file.name}, and "
                        f"{languages[name]} in an earlier file. Give the files of one language."
                    )
    rows = [row for part in parts for row in part.rows]
    tiers = Tiers(parts[0].noun, rows, languages, [each for p in parts for each in p.grammar])
    if not tiers.counts:
        raise InputError(f"{project.path} is {project.kind.name}, but holds no {unit} to read.")
    _report_others(project)
    return tiers


def _report_others(project: Project) -> None:
    """Settings and recordings are expected, but a text file may have been meant to be read."""
    if project.others:
        plain = [name for name in project.others if ".txt" in name.lower()]
        logger.log(
            logging.WARNING if plain else logging.INFO,
            "%s: read %d %s files, and skipped %d others, such as %s",
            project.path,
            len(project.files),
            project.kind.name,
            len(project.others),
            (plain or project.others)[0],
        )
