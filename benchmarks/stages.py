"""Runs the command line, and writes the seconds of each stage of `train` as JSON.

python benchmarks/stages.py OUT.json train ...

Stages that run side by side both count their time, so only on one thread do they add up.
"""

import json
import sys
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from pkgutil import resolve_name

STAGES = {  # Where each function is called from. A stage's time leaves out the stages inside it.
    "pipeline.plan:read_inputs": "Reading",
    "methods.auto.method:from_texts": "Skip-gram",
    "methods.auto.method:learn_families": "Morphologies and lemmas",
    "methods.auto.method:vocabulary_lemmas": "Morphologies and lemmas",
    "methods.auto.method:link_all": "Linking",
    "inputs.pretrained:PretrainedModel.encode": "The hub's model",
    "methods.auto.neighbours:top_k": "Neighbours and mapping",
    "methods.auto.assembly:place": "Neighbours and mapping",
    "methods.auto.parts:fit_subwords": "N-gram ridge",
    "methods.auto.method:assemble": "Composing vectors",
    "methods.auto.method:examples": "Ranking",
    "methods.auto.method:adapt": "Ranking",
    "pipeline.train:with_sentences": "Sentence vectors and terms",
    "pipeline.train:find_terms": "Sentence vectors and terms",
    "methods.auto.method:find_frames": "What affixes mean",
    "space.space:Space.save": "Saving",
}


def main() -> None:
    seconds, running = Counter(dict.fromkeys(STAGES.values(), 0.0)), defaultdict(list)

    def timed(function: Callable, stage: str) -> Callable:
        @wraps(function, updated=())
        def inside(*arguments: object, **keywords: object) -> object:
            start, outer = time.perf_counter(), running[threading.get_ident()]
            outer.append(stage)
            try:
                return function(*arguments, **keywords)
            finally:
                spent = time.perf_counter() - start
                seconds[outer.pop()] += spent
                if outer:
                    seconds[outer[-1]] -= spent

        return inside

    for place, stage in STAGES.items():
        owner, _, name = f"isogloss.{place}".replace(":", ".").rpartition(".")
        setattr(resolve_name(owner), name, timed(getattr(resolve_name(owner), name), stage))
    out = Path(sys.argv.pop(1))
    try:
        resolve_name("isogloss.cli.main:main")()
    finally:
        out.write_text(json.dumps(seconds))


if __name__ == "__main__":
    main()
