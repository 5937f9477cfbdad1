"""Scores one system on the test files and prints its rows for docs/measurements.md.

    python benchmarks/results.py data SPACE --name '`skipgram`'
    python benchmarks/results.py data FEATURES --name XLM-R

SPACE joins English with de, hu or sw. FEATURES holds news/ and sib200/, as written by
`evaluate classification --save-features`.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import isogloss
from isogloss.core.threads import limited_to
from isogloss.evaluate.translation import Precision

COLLECTIONS = {"de": "novels", "hu": "novels", "sw": "news"}
SIMILARITY = (
    ("EN_WS-353-ALL", "en"),
    ("EN_RW-STANFORD", "en"),
    ("EN_SIMLEX-999", "en"),
    ("DE_WS-353-LUONG", "de"),
    ("en-de-SEMEVAL17", "en", "de"),
)
CLASSIFIERS = (
    {"hidden": [10]},
    {"hidden": [10], "centre": True},
    {"plain_mean": True, "epochs": 500},
)
MIN_COUNT = 5

Row = tuple[str, list[str], list[str]]  # The table's title, the cells that name it, the others.


def translation(space: isogloss.Space, data: Path, code: str) -> list[str]:
    """Words are covered by their counts, so that methods with other vocabularies compare."""
    folder = data / COLLECTIONS[code]
    sources, targets = frequent_words(space, code), frequent_words(space, "en")
    results = isogloss.evaluate_translation(space, folder / f"{code}-en.test.tsv", code, "en")
    covered = Precision.of(
        [each for each in results.results if each.word in sources and targets & set(each.gold)]
    )
    unseen = ""
    if (path := folder / f"{code}-en.unseen.tsv").exists():
        unseen = f"{isogloss.evaluate_translation(space, path, code, 'en').all_words.p_at_1:.1f}"
    ranked = (covered.p_at_1, covered.p_at_5, covered.p_at_10)
    return [str(covered.words), *(f"{score:.1f}" for score in ranked), unseen]


def frequent_words(space: isogloss.Space, code: str) -> set[str]:
    words, counts = space[code].words, space[code].counts
    if counts is None:
        return set(words)
    return {word for word, count in zip(words, counts, strict=True) if count >= MIN_COUNT}


def similarity(space: isogloss.Space, data: Path) -> Iterator[str]:
    for name, *codes in SIMILARITY:
        score = isogloss.evaluate_similarity(space, data / "similarity" / f"{name}.txt", *codes)
        yield f"{score.spearman:.1f} / {score.spearman_all:.1f}"


def topics(system: isogloss.Space | Path, data: Path, task: str, codes: list[str]) -> dict:
    """Return the cells of each test language."""
    folder, prefix = data / task, "topics." if task == "news" else ""
    train, dev = ({"en": folder / f"{prefix}en.{part}.tsv"} for part in ("train", "dev"))
    test = {code: folder / f"{prefix}{code}.test.tsv" for code in codes}
    space, features = system, None
    if isinstance(system, Path):
        space = None
        features = {role: system / task / f"{role}.npy" for role in ("train", "dev", *codes)}
    runs = [
        isogloss.evaluate_classification(space, train, dev, test, features=features, **options)
        for options in CLASSIFIERS
    ]
    cells = {}
    for code in codes:
        scores = [run.as_dict()["tests"][code] for run in runs]
        default, *others = (f"{s['accuracy']:.1f} ± {s['accuracy_sd']:.1f}" for s in scores)
        english, f1 = f"{runs[0].dev_accuracy:.1f}", f"{scores[0]['macro_f1']:.1f}"
        cells[code] = [english, default, f1, *others]
    return cells


def measure(folder: Path, data: Path, name: str) -> Iterator[Row]:
    if (folder / "news").is_dir():
        system, codes = folder, list(COLLECTIONS)
    else:
        system = isogloss.load(folder)
        codes = [code for code in COLLECTIONS if code in system.languages]
        for code in codes:
            yield "Translation", [code, name], translation(system, data, code)
        if "de" in codes:
            yield "Word similarity", [name], [*similarity(system, data)]
    if "sw" in codes:
        yield "News", [name], [*topics(system, data, "news", ["sw"])["sw"]]
    for code, cells in topics(system, data, "sib200", codes).items():
        yield "SIB-200", [code, name], cells


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("system", type=Path)
    parser.add_argument("--name", required=True)
    parser.add_argument("--threads", type=int, default=0)
    options = parser.parse_args()
    with limited_to(options.threads):
        for heading, key, cells in measure(options.system, options.data, options.name):
            print(f"{heading}: | {' | '.join(key + cells)} |")


if __name__ == "__main__":
    main()
