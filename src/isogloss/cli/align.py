"""`isogloss align` and `isogloss apply-map`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

import isogloss
from isogloss.cli import options
from isogloss.cli.options import setting, switch

logger = logging.getLogger(__name__)

_METHODS = (
    "procrustes, least-squares, rcsls, vecmap, vecmap-semi, vecmap-identical, "
    "vecmap-unsupervised, muse, geomm, dema or contrastive."
)


def align(
    context: typer.Context,
    vectors: Annotated[
        list[str], setting("word2vec, GloVe, fastText .bin or a saved space.", "LANG=PATH")
    ],
    out: options.Out,
    dictionary: options.Dictionaries = None,
    method: Annotated[str, setting(_METHODS, "NAME")] = "vecmap",
    hub: Annotated[str | None, setting("The language that others are mapped to.", "LANG")] = None,
    exclude: options.Exclude = None,
    exclude_pairs_only: options.ExcludePairsOnly = False,
    max_words: Annotated[int | None, setting("Most words for each language.")] = None,
    iterative_normalization: Annotated[
        bool | None, switch("--iterative-normalization", "Centre and scale five times first.")
    ] = None,
    search_words: Annotated[int | None, setting("Frequent words that are searched.")] = None,
    refine: Annotated[int | None, setting("vecmap, procrustes, muse, dema: rounds.")] = None,
    steps: Annotated[int | None, setting("rcsls, muse, dema, contrastive: steps.")] = None,
    rate: Annotated[float | None, setting("The same four: learning rate.", "X")] = None,
    patience: Annotated[int | None, setting("Checks without gain before moving on.")] = None,
    batch: Annotated[int | None, setting("muse, dema: words in a step.")] = None,
    hidden: Annotated[int | None, setting("muse: the discriminator's width.")] = None,
    restarts: Annotated[int | None, setting("muse: most new starts after a failure.")] = None,
    mine_every: Annotated[int | None, setting("contrastive: steps between searches.")] = None,
    spectral: Annotated[
        bool | None, switch("--spectral", "rcsls: keep singular values up to 1.")
    ] = None,
    penalty: Annotated[float | None, setting("geomm: lambda.", "X")] = None,
    unchecked: Annotated[
        bool | None, switch("--unchecked", "Save an unsupervised run that seems to have failed.")
    ] = None,
    device: options.Device = "cpu",
    threads: options.Threads = None,
    seed: options.Seed = None,
    encoding: options.Encodings = None,
    spelling: options.Spelling = None,
) -> None:
    """Map existing vectors into one space. Each method has its own defaults.

    \b
    Example:
      isogloss align --vectors de=de.vec --vectors en=en.vec \\
        --dictionary de:en=pairs.tsv --out space
    """
    given = options.arguments(context, "dictionary")
    isogloss.align(dictionaries=options.dictionary_paths(dictionary), **given)
    logger.info("Saved the space in %s", out)


def apply_map(
    folder: options.SpaceFolder,
    vectors: Annotated[str, setting("More vectors of the model that was aligned.", "LANG=PATH")],
    out: Annotated[Path, setting("Compressed if it ends in .gz.", "FILE")],
    format: Annotated[str, setting("word2vec or word2vec-binary.", "NAME")] = "word2vec",
    encoding: options.Encodings = None,
) -> None:
    """Carry more vectors into a space, by the map that was saved with it.

    \b
    Example:
      isogloss apply-map space --vectors de=more.vec --out mapped.vec
    """
    from isogloss.formats.sources import Source
    from isogloss.formats.vectors.export import check_export
    from isogloss.inputs.vectors import read_language
    from isogloss.space.language import Language

    [(code, path)] = options.assignments([vectors], "--vectors", "de=PATH")
    space = isogloss.load(folder)
    check_export(space, out, format, [path])
    original = read_language(Source.of(path, options.encodings(encoding)), code)
    mapped = Language(original.words, isogloss.apply_map(space, original.vectors, code))
    isogloss.export(isogloss.Space({code: mapped}), code, out, format)
