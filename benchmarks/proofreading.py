"""Measures `proofread` on planted faults and untouched texts, and its time beside eflomal's.

python benchmarks/proofreading.py DATA [planted languages clauses terms keep clean speed growth
    million] [--split dev]

Each part stands alone. Only `speed` needs eflomal.
"""

import string
from pathlib import Path
from random import Random

import numpy as np
import planting
from harness import Cost, command, header, measure, row, run_parts
from links import EFLOMAL, written

import isogloss
from isogloss.inputs.parallel import parallel_sources, read_rows
from isogloss.tasks.proofread.finding import KINDS
from isogloss.text.tokenizer import Tokenizer

SEEDS = {"dev": [101, 102], "test": [1, 2, 3]}
TESTAMENTS = "wol", "swh"
OTHERS = "amo", "lug-lines", "amh-lines", "npi-lines", "es"
TERMS = {
    "dev": "God,Lord,faith,sin,prophet,angel,temple,law,disciple,Pharisee,kingdom,love,forgive,"
    "baptize,pray,heaven,grace,covenant,Sabbath,synagogue,high priest,bread,blood,cross,glory,"
    "apostle,demon,truth,hope,Son of Man",
    "test": "Holy Spirit,Christ,eternal life,Good News,righteousness,mercy,peace,repent,save,"
    "resurrection,Passover,priest,sacrifice,altar,scribe,elder,Gentile,parable,sheep,shepherd,"
    "wisdom,light,darkness,Satan,promise,believe,worship,throne,assembly,circumcision",
}
FIRST = 100


def proofread(pairs: planting.Pairs, **settings: object):
    return isogloss.proofread({"x:en": pairs}, **settings)


def shares_found(planter: planting.Planter) -> list[float]:
    """For each kind, the share of its faults that are among its first findings."""
    result, shares = proofread(planter.pairs), []
    for kind, planted in planter.planted.items():
        first = result.of_kind(kind)[:FIRST]
        if kind == "spelling":
            found = {each.words[0].lower() for each in first} & set(planter.meant)
        else:
            found = {each.line - 1 for each in first} & set(planted)
        shares.append(100 * len(found) / len(planted))
    return shares


def table(data: Path, names: tuple[str, ...], seeds: list[int], plant, *titles: str) -> None:
    header(f"Found among the first {FIRST}", *titles)
    means = []
    for name in names:
        pairs = planting.text(data, name)
        means.append(np.mean([shares_found(plant(pairs, seed)) for seed in seeds], axis=0))
        row(name, *means[-1])
    row("Mean", *np.mean(means, axis=0))


def planted(data: Path, folder: Path, split: str) -> None:
    titles = "Omissions", "Mismatches", "Misspellings"
    table(data, TESTAMENTS, SEEDS[split], planting.as_in_the_trials, *titles)


def languages(data: Path, folder: Path, split: str) -> None:
    titles = "Omissions", "Mismatches", "Misspellings"
    table(data, OTHERS, SEEDS[split][:1], planting.as_in_the_trials, *titles)


def clauses(data: Path, folder: Path, split: str) -> None:
    table(data, TESTAMENTS, SEEDS[split][:1], planting.clauses_cut, "Whole clauses")


def terms(data: Path, folder: Path, split: str) -> None:
    header("Of 30 verses", "Flagged with --terms", "Findings", "Without", "Findings")
    wanted = TERMS[split].split(",")
    for name in TESTAMENTS:
        planter = planting.terms_replaced(planting.text(data, name), SEEDS[split][-1], wanted)
        cells = []
        for given in wanted, None:
            found = proofread(planter.pairs, terms=given).of_kind("term")
            flagged = {(each.line - 1, each.words[0].lower()[:4]) for each in found}
            faults = ((*lines, term.lower()[:4]) for term, lines in planter.planted.items())
            cells += [sum(fault in flagged for fault in faults), len(found)]
        row(name, *cells)


def keep(data: Path, folder: Path, split: str) -> None:
    for number, name in enumerate(["lug-lines", "et"]):
        planter = planting.spoiled(planting.text(data, name), SEEDS[split][0])
        proofread(planter.pairs, keep=(path := folder / f"{name}.tsv"))
        sources = parallel_sources({"x:en": path})
        kept = {each[:2] for each in read_rows(sources, ("x", "en"))}
        is_kept = np.array([tuple(" ".join(t.split()) for t in p) in kept for p in planter.pairs])
        bad = [at for lines in planter.planted.values() for at in lines]
        if not number:
            header("Dropped", *planter.planted, "All spoiled", "Kept of the rest")
        dropped = (100 - 100 * is_kept[list(at)].mean() for at in [*planter.planted.values(), bad])
        row(name, *dropped, 100 * np.delete(is_kept, bad).mean())


def testament(data: Path, code: str) -> dict[str, Path]:
    return {
        code: data / "field" / planting.TESTAMENTS[code],
        "en": data / "field" / planting.ENGLISH,
    }


def clean(data: Path, folder: Path, split: str) -> None:
    header("Untouched", "Verses", *KINDS)
    for code in planting.TESTAMENTS:
        result = isogloss.proofread(testament(data, code))
        row(code, result.lines, *result.counts.values())


def ours(sides: dict[str, Path], *more: str) -> Cost:
    return command("proofread", *(f"--parallel={c}={path}" for c, path in sides.items()), *more)


def warm_up(data: Path, folder: Path) -> None:
    """So that compiling is not timed."""
    sides = list(map(list, zip(*planting.text(data, "hu")[:50], strict=True)))
    ours(dict(zip(("x", "en"), written(sides, folder), strict=True)))


def speed(data: Path, folder: Path, split: str) -> None:
    """Ours reads the USFM and writes the report. eflomal is given the tokens."""
    warm_up(data, folder)
    header("Testament", "Seconds", "eflomal", "Processor seconds", "eflomal", "Peak MB")
    for code in TESTAMENTS:
        own = ours(testament(data, code), f"--out={folder / 'report.html'}")
        sides = zip(*filter(all, planting.text(data, code)), strict=True)
        tokens = [[" ".join(Tokenizer()(line)) for line in side] for side in sides]
        peer = measure("-c", EFLOMAL, *written(tokens, folder))
        busy = own.processor_seconds, peer.processor_seconds
        row(code, own.seconds, peer.seconds, *busy, own.megabytes)


def repeated(data: Path, folder: Path, lines: int) -> None:
    """Each copy of the spoiled lines has its letters exchanged anew, so that its words are new."""
    pairs, random = planting.spoiled(planting.text(data, "lug-lines"), 1).pairs, Random(0)
    paths = {code: folder / f"{code}.txt" for code in ("x", "en")}
    with paths["x"].open("w", encoding="utf-8") as x, paths["en"].open("w", encoding="utf-8") as en:
        for start in range(0, lines, len(pairs)):
            letters = "".join(random.sample(string.ascii_lowercase, 26))
            table = str.maketrans(string.ascii_letters, letters + letters.upper())
            for own, english in pairs[: lines - start]:
                print(own.translate(table), file=x)
                print(english.translate(table), file=en)
    cost = ours(paths, f"--keep={folder / 'kept.tsv'}")
    row(f"{lines:,}", cost.seconds, cost.processor_seconds, cost.megabytes)


def growth(data: Path, folder: Path, split: str, sizes: tuple[int, ...] = (8900, 89_000)) -> None:
    warm_up(data, folder)
    header("Lines", "Seconds", "Processor seconds", "Peak MB")
    for lines in sizes:
        repeated(data, folder, lines)


def million(data: Path, folder: Path, split: str) -> None:
    growth(data, folder, split, (1_000_000,))


def main() -> None:
    every = planted, languages, clauses, terms, keep, clean, speed, growth, million
    run_parts(__doc__, every, list(SEEDS))


if __name__ == "__main__":
    main()
