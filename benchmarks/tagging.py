"""The tagging figures of docs/measurements.md.

    python benchmarks/tagging.py TABLE DATA SPACES [--split dev]

TABLE is quality, encoder, little, speed or memory.
DATA has a folder for each language, with pos.*.conllu, ner.*.txt, text.txt.xz and
parallel.*.txt.xz. SPACES has a saved space for each, under its code. `speed` and `encoder` need the
extras `peers` and `encoders`.
"""

import argparse
import logging
import lzma
import tempfile
import time
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from statistics import mean

from harness import command, header, row

import isogloss
from isogloss.core.threads import limited_to
from isogloss.formats.sources import Source
from isogloss.formats.tagged.read import read_tagged
from isogloss.tasks.tag.fit import corrected
from isogloss.tasks.tag.words import shape

BERT = "google-bert/bert-base-multilingual-cased"
OWN_SENTENCES, DRAWS = (10, 50, 100), 3
# The encoder's run is cut to ten minutes of one core, unless --whole.
CUT = {"train": 500, "dev": 25, "test": 120}
SMALL = {"pairs": 200, "epochs": 5, "units": 96, "rate": 3e-3, "seeds": 1}


def annotations(code: str, task: str, split: str) -> Path | None:
    return next((given.data / code).glob(f"{task}.{split}.*"), None)


def sentences(code: str, task: str, split: str, most: int | None = None) -> list:
    """Return all the sentences, or ``most`` of them at even steps."""
    read = read_tagged(Source.of(annotations(code, task, split)))
    found = [[*zip(*each, strict=True)] for each in zip(read.tokens, read.tags, strict=True)]
    return found[:: len(found) // most][:most] if most else found


def texts(code: str) -> dict:
    folder = given.data / code
    parallel = {side: folder / f"parallel.{side}.txt.xz" for side in ("en", code)}
    return {"parallel": parallel, "corpus": {code: folder / "text.txt.xz"}}


def cases(*usual: str):
    for task in given.task or ("pos", "ner"):
        for code in given.language or usual:
            if annotations(code, task, "test"):
                yield task, code


def score(space, code: str, test, **how) -> float:
    found = isogloss.evaluate_tagging(space, {code: test}, **how)
    return found.accuracy if found.f1 is None else found.f1


def fit(space, task: str, code: str, **inputs):
    return isogloss.fit_tagger(space, {"en": annotations("en", task, "train")}, code, **inputs)


def quality() -> None:
    """The own sentences come from the dev file, so they are scored on the test file only."""
    sizes = OWN_SENTENCES if given.split == "test" else ()
    header("Task", "Language", "Score", *(f"+{n}" for n in sizes), "English", "Encoder's sample")
    for task, code in cases("lug", "wol", "amh", "npi"):
        space = isogloss.load(given.spaces / code)
        tagger, test = fit(space, task, code, **texts(code)), sentences(code, task, given.split)
        own, curve = sentences(code, task, "dev"), []
        for size in sizes:
            scores = []
            for draw in range(DRAWS):  # The last step of `fit_tagger`, which alone reads them.
                some = read_tagged(Source.of((own[draw * len(own) // DRAWS :] + own)[:size]))
                model = corrected(tagger.models[code], space[code], some, tagger.tagset, 1)
                scores.append(
                    score(space, code, test, tagger=replace(tagger, models={code: model}))
                )
            curve.append(mean(scores))
        english = score(space, "en", annotations("en", task, "dev"), tagger=tagger)
        sample = sentences(code, task, given.split, CUT["test"])
        alone, sampled = (score(space, code, each, tagger=tagger) for each in (test, sample))
        row(task, code, alone, *curve, english, sampled)


def encoder() -> None:
    header("Task", "Language", "No map", "Mapped")
    cut, settings = ({}, {}) if given.whole else (CUT, SMALL)
    for task, code in cases("lug", "wol"):
        train = {"en": sentences("en", task, "train", cut.get("train"))}
        dev, test = (sentences(code, task, part, cut.get(part)) for part in ("dev", "test"))
        how = {"train": train, "dev": {code: dev}, "encoder": BERT, **settings}
        choices = None, texts(code)["parallel"]
        row(task, code, *(score(None, code, test, parallel=each, **how) for each in choices))


def little() -> None:
    """Our tagger, from as few annotations and parallel lines as the encoder, and no corpus."""
    header("Task", "Language", "Score")
    for task, code in cases("lug", "wol"):
        space, test = isogloss.load(given.spaces / code), sentences(code, task, "test", CUT["test"])
        train = {"en": sentences("en", task, "train", CUT["train"])}
        few = {side: lines(path, SMALL["pairs"]) for side, path in texts(code)["parallel"].items()}
        row(task, code, score(space, code, test, train=train, parallel=few))


def lines(path: Path, most: int | None) -> list[str]:
    with lzma.open(path, "rt", encoding="utf-8", newline="\n") as file:
        return [line.rstrip("\n") for line in islice(file, most)]


def seconds(work) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def crfsuite(task: str, model: Path) -> None:
    """Words, affixes and shapes in a window of one, and 100 iterations of L-BFGS."""
    import pycrfsuite

    trainer = pycrfsuite.Trainer(verbose=False)
    trainer.set_params({"c1": 0.1, "c2": 0.1, "max_iterations": 100})
    for sentence in sentences("en", task, "train"):
        own = [
            [f"w={low}", f"p={low[:3]}", f"s={low[-3:]}", f"t={low[-2:]}", f"x={shape(token)}"]
            for token, low in ((token, token.lower()) for token, _ in sentence)
        ]
        windows = zip([["start"], *own], own, [*own[1:], ["end"]], strict=False)
        features = [[f"{at}{f}" for at, some in enumerate(x) for f in some] for x in windows]
        trainer.append(features, [tag for _, tag in sentence])
    trainer.train(str(model))


def bert_seconds(some: list[str]) -> float:
    """The forward pass alone, in batches of like length, with the model loaded and warm."""
    import torch
    import transformers

    torch.set_num_threads(1)
    split = transformers.AutoTokenizer.from_pretrained(BERT)
    model, some = transformers.AutoModel.from_pretrained(BERT).eval(), sorted(some, key=len)
    batches = [
        split(some[at : at + 4], padding=True, return_tensors="pt") for at in range(0, len(some), 4)
    ]
    with torch.inference_mode():
        model(**batches[0])
        return seconds(lambda: [model(**batch) for batch in batches])


def speed() -> None:
    """Names by default: with their few tags, python-crfsuite is at its quickest."""
    [task], [code] = given.task or ["ner"], given.language or ["lug"]
    space, text = isogloss.load(given.spaces / code), lines(texts(code)["corpus"][code], 10_000)
    few = {side: lines(path, 20) for side, path in texts(code)["parallel"].items()}
    isogloss.fit_tagger(space, {"en": [[("a", "A"), ("b", "B")]]}, code, parallel=few)  # Compiles.
    header("", "isogloss", "Peer", "Ratio")
    with tempfile.TemporaryDirectory() as name:
        tagger = Path(name, "tagger")
        ours = seconds(lambda: fit(space, task, code, out=tagger, **texts(code)))
        theirs = seconds(lambda: crfsuite(task, Path(name, "crfsuite")))
        row(
            f"Fitting {task} for {code}, seconds; python-crfsuite",
            ours,
            theirs,
            f"{ours / theirs:.2f}",
        )

        def words(some: list[str]) -> int:
            return sum(len(line.split()) for line in some)

        ours = words(text) / seconds(lambda: [*isogloss.label_tokens(space, tagger, {code: text})])
        theirs = words(text[:16]) / bert_seconds(text[:16])
        row(
            "Labelling, words a second; multilingual BERT",
            round(ours),
            round(theirs),
            round(ours / theirs),
        )


def memory() -> None:
    """The corpus, repeated. We stay small, as a child's peak starts from its parent's."""
    [code] = given.language or ["lug"]
    text = lines(texts(code)["corpus"][code], None)
    header("Lines", "Peak MB")
    with tempfile.TemporaryDirectory() as name:
        tagger, document = Path(name, "tagger"), Path(name, "text")
        train = f"--train=en={annotations('en', 'ner', 'dev')}", f"--to={code}"
        command("tag", "fit", given.spaces / code, *train, f"--out={tagger}", "--threads=1")
        for size in (10_000, 100_000):
            with document.open("w", encoding="utf-8") as file:
                file.writelines(f"{line}\n" for line in islice(cycle(text), size))
            files = f"--tagger={tagger}", f"--documents={code}={document}"
            cost = command("tag", "label", given.spaces / code, *files, "--threads=1")
            row(f"{size:,}", round(cost.megabytes))


if __name__ == "__main__":
    tables = {each.__name__: each for each in (quality, encoder, little, speed, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    parser.add_argument("data", type=Path)
    parser.add_argument("spaces", type=Path)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--task", choices=("pos", "ner"), action="append")
    parser.add_argument("--language", action="append")
    parser.add_argument("--whole", action="store_true", help="the encoder's published protocol")
    given = parser.parse_args()
    logging.getLogger("isogloss").setLevel(logging.ERROR)
    with limited_to(1):
        tables[given.table]()
