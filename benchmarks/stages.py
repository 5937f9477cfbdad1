"""Runs the command line, and writes the seconds and peak memory of each stage of `train` as JSON.

python benchmarks/stages.py OUT.json train ...
"""

import json
import resource
import sys
import time
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from pkgutil import resolve_name

STAGES = {  # Where each function is called from. A stage's time leaves out the stages inside it.
    "pipeline.plan:read_inputs": "Reading",
    "pipeline.train:learn_morphologies": "Morphologies",
    "methods.auto.method:link_all": "Linking",
    "inputs.pretrained:PretrainedModel.encode": "The hub's model",
    "methods.auto.assembly:from_texts": "Skip-gram",
    "methods.auto.neighbours:top_k": "Neighbours",
    "methods.auto.assembly:place": "Mapping",
    "methods.auto.parts:fit_subwords": "N-gram ridge",
    "methods.auto.method:assemble": "Composing vectors",
    "methods.auto.method:examples": "Ranking",
    "methods.auto.method:adapt": "Ranking",
    "pipeline.train:with_sentences": "Sentence vectors",
    "pipeline.train:find_terms": "Terms",
    "pipeline.train:find_frames": "What affixes mean",
    "space.space:Space.save": "Saving",
}


def main() -> None:
    began, found, running = time.perf_counter(), {}, ["The rest"]
    since = began

    def switch() -> None:
        nonlocal since
        stage = found.setdefault(running[-1], {"seconds": 0.0, "megabytes": 0.0})
        stage["seconds"] += time.perf_counter() - since
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
        if peak > max(each["megabytes"] for each in found.values()):
            stage["megabytes"] = peak
        since = time.perf_counter()

    def timed(function: Callable, stage: str) -> Callable:
        @wraps(function)
        def inside(*arguments: object, **keywords: object) -> object:
            switch()
            running.append(stage)
            try:
                return function(*arguments, **keywords)
            finally:
                switch()
                running.pop()

        return inside

    for place, stage in STAGES.items():
        owner, _, name = f"isogloss.{place}".replace(":", ".").rpartition(".")
        setattr(resolve_name(owner), name, timed(getattr(resolve_name(owner), name), stage))
    out = Path(sys.argv.pop(1))
    try:
        resolve_name("isogloss.cli.main:main")()
    finally:
        switch()
        out.write_text(json.dumps(found))


if __name__ == "__main__":
    main()
