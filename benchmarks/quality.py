"""Scores the fast kernels against the exact, word-by-word update, on the German dev words.

python benchmarks/quality.py DATA [METHOD ...] [--updates fast exact] [--seeds 1 2 3]
"""

import argparse
import time
from pathlib import Path
from statistics import mean

from harness import header, row

import isogloss

SETTINGS = {  # The training dictionary, and options beside 100 dimensions and 5 epochs.
    "subword": ("large", {"window": 20}),
    "duong": ("large", {"window": 20}),
    "skipgram": ("5k", {}),
}


def run(novels: Path, method: str, **options: object) -> tuple[float, float, float]:
    """Return the dev set's P@1 and MRR, and the CPU seconds of training."""
    dictionary, own = SETTINGS[method]
    corpora = {code: novels / f"{code}.txt.xz" for code in ("de", "en")}
    pairs, start = {"de:en": novels / f"de-en.{dictionary}.tsv"}, time.process_time()
    space = isogloss.train(corpora, pairs, method=method, dim=100, epochs=5, **own, **options)
    seconds = time.process_time() - start
    score = isogloss.evaluate_translation(space, novels / "de-en.dev.tsv", "de", "en").covered
    return score.p_at_1, score.mrr, seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("methods", nargs="*", default=list(SETTINGS))
    parser.add_argument("--updates", nargs="+", default=["fast", "exact"])
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    parser.add_argument("--threads", type=int)
    parser.add_argument("--reuse", type=int)
    parser.add_argument("--keep", type=Path, help="a folder in which to save the spaces")
    given = parser.parse_args()
    header("Method", "Update", "P@1 of each seed", "Mean P@1", "Mean MRR", "CPU seconds")
    for method in given.methods:
        for update in given.updates:
            options = {"exact": update == "exact", "threads": given.threads, "reuse": given.reuse}
            runs = []
            for seed in given.seeds:
                out = given.keep and given.keep / f"{method}-{update}-{seed}"
                runs.append(run(given.data / "novels", method, seed=seed, out=out, **options))
            each = ", ".join(f"{scores[0]:.1f}" for scores in runs)
            row(f"`{method}`", update, each, *map(mean, zip(*runs, strict=True)))


if __name__ == "__main__":
    main()
