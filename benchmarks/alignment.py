"""Measures the figures of the aligners in docs/measurements.md.

python benchmarks/alignment.py DATA [PART ...] [--method NAME] [--threads N] [--spaces DIR]
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import isogloss
from isogloss.alignment.methods import ALIGNERS
from isogloss.alignment.procrustes import orthogonal_map
from isogloss.alignment.rcsls import subgradient
from isogloss.core.threads import limited_to
from isogloss.evaluate.translation import Precision
from isogloss.formats.dictionaries.read import read_dictionary
from isogloss.formats.sources import Source
from isogloss.formats.vectors.read import read_vectors
from isogloss.methods.joint_align import reallocate, refine
from isogloss.space.language import Language
from isogloss.text.lexicon import Lexicon

SYSTEMS = [(method, {}) for method in ALIGNERS] + [
    ("procrustes", {"refine": 5}),
    ("vecmap", {"iterative_normalization": True}),
    ("vecmap", {"refine": 5}),
]


def row(*cells: object) -> None:
    shown = (f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(shown), "|", flush=True)


def dictionary(data: Path, name: str) -> Path:
    return data / "novels" / f"de-en.{name}.tsv"


def real_vectors(data: Path) -> dict[str, Language]:
    return {
        code: read_vectors(Source.of(data / "vectors" / f"{code}.w2v.bin")) for code in ("de", "en")
    }


def methods(args: argparse.Namespace) -> None:
    """CSLS P@1 of every method, German to English, and the best by the dev set."""
    vectors, scores = real_vectors(args.data), {}
    row("Method", "Dev", "Test", "Test, nn", "Test, isf", "CPU seconds")
    for method, options in (each for each in SYSTEMS if args.method in (None, each[0])):
        name = " ".join([method, *(f"{key}={value}" for key, value in options.items())])
        supervised = ALIGNERS[method].pairs == "dictionary"
        pairs = {"de:en": dictionary(args.data, "5k")} if supervised else None
        start = time.process_time()
        space = isogloss.align(vectors, pairs, method=method, **options)
        seconds = time.process_time() - start
        scores[name] = [
            isogloss.evaluate_translation(
                space, dictionary(args.data, split), "de", "en", retrieval=rule
            ).p_at_1
            for split, rule in [("dev", "csls"), ("test", "csls"), ("test", "nn"), ("test", "isf")]
        ]
        row(name, *scores[name], seconds)
    best = max(scores, key=lambda name: scores[name][0])
    print(f"Best on dev: {best}, with {scores[best][1]:.1f} on test")


def planted(args: argparse.Namespace) -> None:
    """Recovery of a random rotation of 5,000 real vectors, with noise a tenth as long."""
    random, count = np.random.default_rng(0), 5000
    target = real_vectors(args.data)["en"].vectors[:count]
    dim = target.shape[1]
    noise = 0.1 * target.std(axis=1, keepdims=True) * random.standard_normal(target.shape)
    source = (target + noise) @ np.linalg.qr(random.standard_normal((dim, dim)))[0]
    order = np.argsort(np.arange(1, count + 1) * random.lognormal(0, 0.3, count))  # Ranks differ.
    given, tested = np.split(random.permutation(count), [count // 10])
    row("Method", "P@1", "CPU seconds")
    for method in [args.method] if args.method else ALIGNERS:
        aligner = ALIGNERS[method]
        alike = set(given) if aligner.pairs == "spelling" else set()
        vectors = {
            "a": ([f"b{i}" if i in alike else f"a{i}" for i in order], source[order]),
            "b": ([f"b{i}" for i in range(count)], target),
        }
        seed = [(f"a{i}", f"b{i}") for i in given[: 25 if aligner.self_learning else None]]
        start = time.process_time()
        pairs = {"a:b": seed} if aligner.pairs == "dictionary" else None
        space = isogloss.align(vectors, pairs, method=method)
        seconds = time.process_time() - start
        score = isogloss.evaluate_translation(space, [(f"a{i}", f"b{i}") for i in tested], "a", "b")
        row(method, score.p_at_1, seconds)


def rcsls_step(args: argparse.Namespace) -> None:
    """One step against the products of its two searches, each the best of seven."""
    de, en = real_vectors(args.data).values()
    lexicon = Lexicon.of(read_dictionary(dictionary(args.data, "5k"), ("de", "en")))
    source, target, pairs = de.unit_vectors, en.unit_vectors, lexicon.rows(de.index, en.index)
    matrix = orthogonal_map(source, target, pairs)
    left, right = source[np.unique(pairs[:, 0])], target[np.unique(pairs[:, 1])]
    left_out, right_out = left @ target.T, right @ source.T

    def seconds(work: Callable[[], object]) -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    def products() -> None:
        np.matmul(left, target.T, out=left_out)
        np.matmul(right, source.T, out=right_out)

    def step() -> None:
        subgradient(source, target, pairs, matrix, len(source))

    ours, bare = np.min([(seconds(step), seconds(products)) for _ in range(7)], axis=0)
    print(f"A step {ours:.3f} s, its products {bare:.3f} s: {ours / bare:.2f} times")


def fasttext(args: argparse.Namespace) -> None:
    """The largest difference from gensim's vectors, for each fastText model."""
    from gensim.models.fasttext import load_facebook_vectors

    row("Model", "Known words", "Difference", "Unseen words", "Difference")
    for name in ("crime-and-punishment", "lee_fasttext", "non_ascii_fasttext"):
        path = args.data / "formats" / f"{name}.bin"
        ours, peer = read_vectors(Source.of(path)), load_facebook_vectors(str(path))
        known = [word for word in peer.index_to_key if word != "</s>"]
        made_up = [word[::-1] + ending for word in known for ending in ("", "é", "日本")]
        unseen = [word for word in made_up if word not in peer.key_to_index]
        gaps = [
            f"{np.abs(ours.lookup(words) - peer[words]).max():.0e}" for words in (known, unseen)
        ]
        row(name, len(known), gaps[0], len(unseen), gaps[1])


def memory(args: argparse.Namespace) -> None:
    """Peak memory of the commands on two generated tables of 200,000 × 300."""
    random, count, dim = np.random.default_rng(0), 200_000, 300
    with tempfile.TemporaryDirectory() as name:
        folder, table = Path(name), random.standard_normal((count, dim), np.float32)
        for code in ("a", "b"):
            table = table @ np.linalg.qr(random.standard_normal((dim, dim), np.float32))[0]
            space = isogloss.Space({code: Language([f"{code}{i}" for i in range(count)], table)})
            isogloss.export(space, code, folder / f"{code}.bin", "word2vec-binary")
        for split, rows in (("train", range(100, 5100)), ("test", range(5100, 6600))):
            (folder / f"{split}.tsv").write_text("".join(f"a{i}\tb{i}\n" for i in rows))
        for command in (
            "align --vectors a=a.bin --vectors b=b.bin --dictionary a:b=train.tsv --method vecmap "
            f"--out space --threads {args.threads}",
            "evaluate translation space --dictionary a:b=test.tsv --json",
        ):
            isogloss_command = [sys.executable, "-m", "isogloss", "--quiet", *command.split()]
            subprocess.run(isogloss_command, cwd=folder, check=True)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024  # Linux counts KiB.
    print(f"The larger of the two processes peaked at {peak / 1e9:.2f} GB")


def joint_model(args: argparse.Namespace, method: str) -> isogloss.Space:
    out = args.spaces and args.spaces / method
    if out and (out / "space.json").exists():
        return isogloss.load(out)
    corpora = {code: args.data / "novels" / f"{code}.txt.xz" for code in ("de", "en")}
    pairs = {"de:en": dictionary(args.data, "5k")}
    settings = {"dim": 100, "epochs": 5, "threads": args.threads}
    return isogloss.train(corpora, pairs, method=method, out=out, **settings)


def joint(args: argparse.Namespace) -> None:
    """Joint_Align's rows on the novels. All but joint-replace come from one trained model."""
    model = joint_model(args, "joint")
    frequent = {
        code: {word for word, count in zip(each.words, each.counts, strict=True) if count >= 5}
        for code, each in model.languages.items()
    }

    def report(name: str, space: isogloss.Space) -> None:
        dev, test = (
            isogloss.evaluate_translation(space, dictionary(args.data, split), "de", "en")
            for split in ("dev", "test")
        )
        # Reallocation changes what is covered, so the rows are also scored on the same words.
        same = Precision.of(
            [r for r in test.results if r.word in frequent["de"] and frequent["en"] & set(r.gold)]
        )
        scores = [f"{each.p_at_1:.1f} ({each.words})" for each in (dev.covered, same, test.covered)]
        row(name, *scores, test.as_dict()["p_at_1_joint_align_rule"])

    row("System", "Dev", "Test, same words", "Test, covered", "Test, the paper's rule")
    report("joint", model)
    report("joint-replace", joint_model(args, "joint-replace"))
    apart = reallocate(model.languages, model.metadata["tokens"], 0.9)
    report("without refinement", isogloss.Space(apart))
    for name, languages, aligner in [
        ("without reallocation", model.languages, "rcsls"),
        *((f"+ {aligner}", apart, aligner) for aligner in ("muse", "geomm", "rcsls", "vecmap")),
    ]:
        try:
            report(name, isogloss.Space(refine(languages, model.lexicons, aligner, "en")[0]))
        except isogloss.TrainingError as error:
            row(name, error)


PARTS = {part.__name__: part for part in (methods, planted, rcsls_step, fasttext, memory, joint)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds vectors/, novels/ and formats/")
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; all by default")
    parser.add_argument("--method", choices=ALIGNERS, help="only this one, in methods and planted")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--spaces", type=Path, help="keeps the joint models for another run")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - PARTS.keys():
        parser.error(f"unknown part {unknown.pop()}")
    for chosen in arguments.parts or PARTS:
        print(f"\n{chosen}: {PARTS[chosen].__doc__}\n", flush=True)
        with limited_to(arguments.threads):
            PARTS[chosen](arguments)
