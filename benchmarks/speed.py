"""Times training against gensim: whole processes, on the same text with the same settings.

python benchmarks/speed.py DATA [METHOD ...] [--release CHECKOUT]
"""

import argparse
import json
import tempfile
from pathlib import Path

from harness import Cost, command, flags, gensim, german_inputs, header, plain_novels, row

LINES, EPOCHS, SAMPLE, THREADS = 100_000, 3, 1e-4, 2
RACES = {  # Dimensions, window, negatives, gensim's model, and whether that is a skip-gram.
    "subword": (300, 20, 25, "FastText", False),
    "skipgram": (300, 5, 5, "FastText", True),
    "duong": (200, 48, 25, "Word2Vec", False),
}


def race(
    method: str, data: Path, corpora: dict[str, Path], folder: Path, release: Path | None
) -> None:
    dim, window, negative, model, skip_gram = RACES[method]
    shared = {"window": window, "negative": negative, "sample": SAMPLE, "epochs": EPOCHS}
    train = ["train", *flags(method=method, dim=dim, threads=THREADS)]
    train += flags(**shared)
    warm_up = plain_novels(data, folder, 2000)  # So that compiling is not timed.

    def timed(checkout: Path | None) -> Cost:
        out = f"--out={folder / f'{method}-{bool(checkout)}'}"
        command(*train, out, *german_inputs(data, warm_up), "--epochs=1", checkout=checkout)
        return command(*train, out, *german_inputs(data, corpora), checkout=checkout)

    ours, earlier = timed(None), release and timed(release)

    both = folder / "both.txt"  # gensim allocates its tables once, and needs no dictionary.
    both.write_bytes(b"".join(path.read_bytes() for path in corpora.values()))
    settings = shared | {"vector_size": dim, "sg": int(skip_gram), "workers": THREADS}
    peer = gensim(model, json.dumps(settings), both)
    row(
        f"`{method}`, {dim} dimensions, window {window}, {negative} negatives",
        f"{model} {'skip-gram' if skip_gram else 'CBOW'}",
        f"{ours.seconds:.1f} / {peer.seconds:.1f}",
        f"{peer.seconds / ours.seconds:.2f}",
        f"{ours.megabytes:,.0f} / {peer.megabytes:,.0f}",
        f"{earlier.seconds:.1f}, {peer.seconds / earlier.seconds:.2f}" if earlier else "",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("methods", nargs="*", default=list(RACES))
    parser.add_argument("--release", type=Path)
    options = parser.parse_args()
    costs = "Seconds, ours / gensim", "Speed", "Peak MB, ours / gensim", "The release"
    header("Ours", "gensim", *costs)
    with tempfile.TemporaryDirectory() as name:
        corpora = plain_novels(options.data, Path(name), LINES)
        for method in options.methods:
            race(method, options.data, corpora, Path(name), options.release)


if __name__ == "__main__":
    main()
