"""Remakes the tables of docs/measurements.md, each as a Markdown file in FOLDER.

python benchmarks/tables.py DATA FOLDER [NAME ...] [--release CHECKOUT]

A NAME may be a pattern, such as 'time-*'. What FOLDER has already is skipped, so a stopped run
goes on. Scores take one thread each, and times need an idle machine. With a CHECKOUT of another
release, the races time that too.
"""

import argparse
import os
import shlex
import subprocess
import sys
import time
from fnmatch import fnmatch
from pathlib import Path

ENCODERS = {
    "bert": "google-bert/bert-base-multilingual-cased",
    "xlm-r": "FacebookAI/xlm-roberta-base",
    "minilm": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
INPUTS = "no-parallel", "no-pretrained", "no-english-corpus", "no-dictionary", "pytorch"
SPACES = "--keep {spaces} --threads 1"
TOPICS = "--train en={0}en.train.tsv --dev en={0}en.dev.tsv --threads 1"
NEWS = TOPICS.format("{data}/news/topics.") + " --test sw={data}/news/topics.sw.test.tsv"
SIB = TOPICS.format("{data}/sib200/") + "".join(
    f" --test {code}={{data}}/sib200/{code}.test.tsv" for code in ("de", "hu", "sw")
)


def large(code: str, method: str, pairs: str, options: str = "") -> list[str]:
    folder, text = ("{data}/news", "txt") if code == "sw" else ("{data}/novels", "txt.xz")
    space = f"{{spaces}}/{code}-{method}"
    return [
        f"isogloss train --corpus {code}={folder}/{code}.{text} --corpus en={folder}/en.{text} "
        f"--dictionary {code}:en={folder}/{code}-en.{pairs}.tsv --method {method} {options} "
        f"--threads 1 --out {space}",
        f"results.py {{data}} {space} --name {method} --threads 1",
    ]


def frozen(name: str) -> list[str]:
    encode = f"isogloss evaluate classification --encoder {ENCODERS[name]} --max-tokens 64"
    return [
        f"{encode} {NEWS} --seeds 1 --save-features {{spaces}}/{name}/news",
        f"{encode} {SIB} --seeds 1 --save-features {{spaces}}/{name}/sib200",
        f"results.py {{data}} {{spaces}}/{name} --name {name} --threads 1",
    ]


TABLES = {  # In order, as later ones read the spaces of earlier ones.
    "words": [f"words.py {{data}} scores lexemes names variants bits {SPACES}"],
    "words-eflomal": [f"words.py {{data}} peer {SPACES}"],
    **{
        f"words-{name}": [f"words.py {{data}} inputs {SPACES} --variants {name}"] for name in INPUTS
    },
    "words-lines": [f"words.py {{data}} lines {SPACES}"],
    "words-update": [f"words.py {{data}} update {SPACES}"],
    "spelling": ["spelling.py coverage {data} lug amh npi"],
    "interlinear": ["glossing.py {data} {spaces}/glossing interlinear --test"],
    "back-translations": ["glossing.py {data} {spaces}/glossing testaments --test"],
    "glosses": ["gloss.py {data} {spaces} --test"],
    "sentences": [f"sentences.py {{data}} scores chances {SPACES}"],
    "labse": [f"sentences.py {{data}} labse {SPACES}"],
    "mining": [f"sentences.py {{data}} mining feeding {SPACES}"],
    "news": [f"sentences.py {{data}} news {SPACES}"],
    "tags": [f"tagging.py {table} {{data}}/lowres {{spaces}}" for table in ("quality", "little")],
    "tags-bert": ["tagging.py encoder {data}/lowres {spaces}"],
    "lemmas": ["lemmas.py {data} scores others"],
    "lemmas-peers": ["lemmas.py {data} peers"],
    "testament": ["field.py {data} --threads 1", "field_samples.py {data}"],
    "entries": [f"entries.py {{data}} scores verbs categories {SPACES}"],
    "versification": ["versification.py {data}"],
    "foreign": ["foreign.py {data} {spaces}"],
    "links": ["links.py {data} errors shuffles"],
    "proofreading": ["proofreading.py {data} planted languages clauses terms keep clean"],
    "reviewing": [f"review.py {run} {{data}}" for run in ("wolof", "tsez", "swahili")],
    "de-auto": large("de", "auto", "large"),
    "hu-auto": large("hu", "auto", "large"),
    "sw-auto": large("sw", "auto", "train"),
    "de-skipgram": large("de", "skipgram", "5k"),
    "hu-skipgram": large("hu", "skipgram", "5k"),
    "sw-skipgram": large("sw", "skipgram", "train", "--epochs 20"),
    "de-subword": large("de", "subword", "large"),
    **{f"frozen-{name}": frozen(name) for name in ENCODERS},
    "aligners": ["alignment.py {data} methods planted fasttext"],
    "joint-align": ["alignment.py {data} joint"],
    "units": ["units.py {data} --step 4 --threads 1"],
    "shortcuts": ["quality.py {data} --updates fast --threads 1"],
    "shortcuts-exact": ["quality.py {data} --updates exact --threads 1"],
    "time-luganda": ["race.py {data} luganda {release}"],
    "time-german": ["race.py {data} german {release}"],
    "time-compiling": ["race.py {data} compiling"],
    "time-kernels": ["speed.py {data} {release}"],
    "time-scale": ["scale.py {data}"],
    "time-links": ["links.py {data} speed growth"],
    "time-lemmas": ["lemmas.py {data} speed"],
    "time-glossing": ["glossing.py {data} {spaces}/glossing costs"],
    "time-proofreading": ["proofreading.py {data} speed"],
    "time-aligners": ["alignment.py {data} rcsls_step memory"],
    "time-review": ["review.py speed"],
    "time-sentences": ["sentences.py {data} million speed --languages lug --keep {spaces}"],
    "time-tags": [
        f"tagging.py {table} {{data}}/lowres {{spaces}}" for table in ("speed", "memory")
    ],
    "time-million": ["race.py {data} million", "proofreading.py {data} growth million"],
}


def words_of(line: str, places: dict[str, object]) -> list[str]:
    program, *given = (word.format_map(places) for word in shlex.split(line))
    script = str(Path(__file__).with_name(program))
    start = ["-m", "isogloss", "--quiet"] if program == "isogloss" else [script]
    return [sys.executable, *start, *filter(None, given)]


def make(name: str, table: Path, places: dict[str, object]) -> bool:
    """The table gets its name only when it is whole."""
    threads = {} if name.startswith("time-") else {"OMP_NUM_THREADS": "1"}
    with (partial := table.with_suffix(".part")).open("wb") as out:
        for line in TABLES[name]:
            if subprocess.call(words_of(line, places), stdout=out, env=os.environ | threads):
                return False
    partial.replace(table)
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", default=["*"], help=", ".join(TABLES))
    parser.add_argument("--release", type=Path)
    options = parser.parse_args()
    release = f"--release={options.release}" if options.release else ""
    places = {"data": options.data, "spaces": options.folder / "spaces", "release": release}
    places["spaces"].mkdir(parents=True, exist_ok=True)
    chosen = [[name for name in TABLES if fnmatch(name, pattern)] for pattern in options.names]
    if not all(chosen):
        parser.error(f"no table is called {options.names[chosen.index([])]}")
    failed = []
    for name in dict.fromkeys(name for names in chosen for name in names):
        table, start = options.folder / f"{name}.md", time.perf_counter()
        if not (table.exists() or make(name, table, places)):
            failed.append(name)
        print(f"{name}: {time.perf_counter() - start:.0f} s", flush=True)
    if failed:
        sys.exit(f"failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
