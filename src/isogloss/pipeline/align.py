"""From vectors and dictionaries to a space, and from a space's map to more vectors."""

import zlib
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Unpack

import numpy as np

from isogloss.alignment.methods import DEFAULT_ALIGNER, checked_options, checked_table
from isogloss.core.errors import InputError
from isogloss.core.threads import limited_to
from isogloss.formats.sources import Encoding, by_language
from isogloss.inputs.dictionaries import Dictionaries, Supervision, dictionary_sources
from isogloss.inputs.spelling import read_rules, spell_vectors
from isogloss.inputs.vectors import VectorSource, read_language
from isogloss.methods.hub import align_languages, choose_hub
from isogloss.pipeline.checkpoints import holding_out
from isogloss.pipeline.settings import AlignerSettings, spelled_out
from isogloss.space.language import Language
from isogloss.space.models import Models
from isogloss.space.space import Space
from isogloss.space.transform import apply_chain
from isogloss.store.files import FilePath
from isogloss.text.lexicon import check_codes
from isogloss.version import __version__


@holding_out
@spelled_out
def align(
    vectors: Mapping[str, VectorSource],
    dictionaries: Dictionaries = None,
    *,
    method: str = DEFAULT_ALIGNER,
    hub: str | None = None,
    exclude: Dictionaries = None,
    exclude_pairs_only: bool = False,
    out: FilePath | None = None,
    max_words: int | None = None,
    encoding: Encoding = "utf-8",
    spelling: Mapping[str, str] | None = None,
    threads: int | None = None,
    **settings: Unpack[AlignerSettings],
) -> Space:
    """Map ``{"de": vectors, ...}`` into one space, by ``{"de:en": dictionary, ...}``.

    Vectors are a file, a space or its folder, ``(words, array)`` or ``{word: vector}``, most
    frequent word first. The arguments after ``threads`` belong to the methods, which each
    have their own defaults: see `isogloss align --help`.
    """
    options = checked_options(method, dict(settings))
    if not isinstance(vectors, Mapping) or len(vectors) < 2:
        raise InputError("give vectors for two or more languages, as in de=de.vec and en=en.vec")
    check_codes(vectors)
    if threads is not None and threads < 0:
        raise InputError(f"--threads must be at least 0, not {threads}")
    # Vector files can take minutes to load, so what is wrong with a dictionary is found first.
    rules = read_rules(spelling, vectors)
    sources = by_language(vectors, encoding, "vectors")
    training, tests = (dictionary_sources(each, encoding) for each in (dictionaries, exclude))
    supervision = Supervision.read(training, tests, vectors)
    hub = choose_hub(vectors, supervision.linked, method, hub)

    languages = {code: read_language(source, code, max_words) for code, source in sources.items()}
    if len({each.dim for each in languages.values()}) > 1:
        sizes = (f"{sources[c].path or c} has {each.dim}" for c, each in languages.items())
        raise InputError(f"the dimensions differ: {', '.join(sizes)}. Give vectors of one size.")
    for code, language in languages.items():
        languages[code] = spell_vectors(language, supervision.entries(code), rules[code])
    spellers = {code: partial(map, each.spell) for code, each in languages.items()}
    supervision = supervision.spelled(spellers, exclude_pairs_only)
    lexicons = supervision.checked({code: each.index for code, each in languages.items()})
    inputs = {
        "vectors": {code: _fingerprint(each) for code, each in languages.items()},
        "dictionaries": supervision.fingerprints,
    }
    # The saved map is to start from the vectors given here, even if they were mapped before.
    languages = {code: replace(each, chain=()) for code, each in languages.items()}
    with limited_to(threads):
        languages, notes = align_languages(languages, lexicons, method, hub, **options)
        metadata = {"method": method, "version": __version__, "options": options, "inputs": inputs}
        models = Models(listed=supervision.listed())
        space = Space(languages, metadata | notes, lexicons, None, models)
        if out is not None:
            space.save(out, options["device"])
    return space


def apply_map(space: Space, vectors: np.ndarray, language: str) -> np.ndarray:
    """Carry more rows of a language's original model into the space, as alignment carried it."""
    chain = space[language].chain
    if not chain:
        raise InputError(f"the space has no map for {language}. It was made without alignment.")
    single = np.ndim(vectors) == 1
    table = checked_table([vectors] if single else vectors, "the vectors")
    if table.shape[1] != space.dim:
        raise InputError(
            f"the vectors have {table.shape[1]} dimensions and the map {space.dim}. "
            "Give vectors of the model that was aligned."
        )
    mapped = apply_chain(chain, table)
    return mapped[0] if single else mapped


def _fingerprint(language: Language) -> str:
    checksum = zlib.crc32("\n".join(language.words).encode())
    checksum = zlib.crc32(np.ascontiguousarray(language.vectors).data, checksum)
    return f"{len(language.words)}x{language.dim}:{checksum:08x}"
