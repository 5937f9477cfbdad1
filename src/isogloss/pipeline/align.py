"""From vectors and dictionaries to a space, and from a space's map to more vectors."""

import zlib
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from isogloss.alignment.methods import ALIGNERS, DEFAULT_ALIGNER, checked_options, checked_table
from isogloss.core.errors import InputError
from isogloss.core.threads import limited_to
from isogloss.formats.files import FilePath, local_path
from isogloss.formats.sources import Encoding, name_of
from isogloss.inputs.dictionaries import Dictionaries, Supervision
from isogloss.inputs.spelling import read_rules, spell_vectors
from isogloss.inputs.vectors import VectorSource, read_language
from isogloss.methods.hub import align_languages, choose_hub
from isogloss.pipeline.checkpoints import holding_out
from isogloss.space.language import Language
from isogloss.space.space import Space
from isogloss.space.transform import apply_chain
from isogloss.text.lexicon import check_codes
from isogloss.version import __version__

_OPTIONS = sorted(
    {"iterative_normalization", "unchecked", "device", "seed"}.union(
        *(each.defaults for each in ALIGNERS.values())
    )
)


@holding_out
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
    iterative_normalization: bool | None = None,
    search_words: int | None = None,
    refine: int | None = None,
    steps: int | None = None,
    rate: float | None = None,
    patience: int | None = None,
    batch: int | None = None,
    hidden: int | None = None,
    restarts: int | None = None,
    mine_every: int | None = None,
    spectral: bool | None = None,
    penalty: float | None = None,
    unchecked: bool | None = None,
    device: str | None = None,
    seed: int | None = None,
) -> Space:
    """Map ``{"de": vectors, ...}`` into one space, by ``{"de:en": dictionary, ...}``.

    Vectors are a file, a space or its folder, ``(words, array)`` or ``{word: vector}``, most
    frequent word first. The arguments after ``threads`` belong to the methods, which each
    have their own defaults: see `isogloss align --help`.
    """
    given = locals()
    options = checked_options(method, {name: given[name] for name in _OPTIONS})
    if not isinstance(vectors, Mapping) or len(vectors) < 2:
        raise InputError("give vectors for two or more languages, as in de=de.vec and en=en.vec")
    check_codes(vectors)
    if threads is not None and threads < 0:
        raise InputError(f"--threads must be at least 0, not {threads}")
    folder = None if out is None else local_path(out)
    # Vector files can take minutes to load, so what is wrong with a dictionary is found first.
    rules = read_rules(spelling, vectors)
    supervision = Supervision.read(dictionaries, exclude, vectors, encoding)
    hub = choose_hub(vectors, supervision.linked, method, hub)

    languages = {
        code: read_language(source, code, max_words, encoding) for code, source in vectors.items()
    }
    if len({each.dim for each in languages.values()}) > 1:
        sizes = (f"{name_of(vectors[c], c)} has {each.dim}" for c, each in languages.items())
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
        space = Space(languages, metadata | notes, lexicons)
        if folder:
            space.save(folder, options["device"])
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
