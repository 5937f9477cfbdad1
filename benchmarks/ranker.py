"""Fits the network from which `auto` adapts its ranking, to words of the training dictionaries.

python benchmarks/ranker.py DATA --keep FOLDER --out src/isogloss/words/usual_network.json

Each language is tried with several choices of inputs. No dev or test word is used. The network
reads every feature that there is, and starts from random weights.
"""

import argparse
import pickle
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import numpy as np
from harness import MODEL, SMALL_LANGUAGES, header, large_inputs, row, small_inputs

import isogloss
from isogloss import read_dictionary
from isogloss.core.network import Network, as_json, descend
from isogloss.core.numerics import unit
from isogloss.methods.auto.assembly import Materials, assemble
from isogloss.methods.auto.families import Families, learn_families, listed_lexemes
from isogloss.methods.auto.held_out import HeldOut, hold_out
from isogloss.methods.auto.method import examples_in
from isogloss.methods.auto.sizes import widths_of
from isogloss.methods.auto.teaching import link_all
from isogloss.methods.auto.usage import from_texts, from_vectors
from isogloss.methods.method import Run
from isogloss.pipeline.plan import plan_run
from isogloss.text.lexicon import Lexicon
from isogloss.words.adapting import Examples, adapt, examples
from isogloss.words.evidence import LinkCounts

HIDDEN, MOST_WORDS = 64, 700
# What each trial leaves out.
TRIALS = {
    "lug": [(), (), ("pretrained",), ("links",), ("corpus", "dictionary")],
    "wol": [(), ("links",), ("pretrained", "links"), ("corpus",)],
    "amh": [(), ("links",), ("pretrained", "dictionary"), ("links", "corpus")],
    "npi": [(), ("links",), ("pretrained", "links")],
    "min": [(), ("pretrained",), ("links",), ("dictionary",)],
    "lug-lines": [()],  # Like a field project, with no text but the translated lines.
    "npi-lines": [()],
    "sw": [()],
    "de": [()],
    "hu": [()],
}


def planned(data: Path, code: str) -> Run:
    if code in SMALL_LANGUAGES:
        inputs = small_inputs(data, code) | {"pretrained": {"en": MODEL}}
    elif code.endswith("-lines"):
        inputs = small_inputs(data, code.removesuffix("-lines")) | {"corpora": None}
    else:
        inputs = large_inputs(data, code)
    return plan_run(**inputs).run


def inflected(data: Path, run: Run, code: str) -> Lexicon:
    """The large dictionaries have only base forms, and lack what the small ones have."""
    if code not in ("de", "hu"):
        return Lexicon([], [])
    forms = Lexicon.of(read_dictionary(data / f"novels/{code}-en.5k.tsv", (code, "en")))
    words = [word for word in forms.translations() if word in run.texts[code].index]
    return forms.where(map(set(words[::-3][:MOST_WORDS]).__contains__, forms.sources))


def drawn(run: Run, families: dict[str, Families], seed: int) -> HeldOut:
    lemmas = {code: each.of_listed() for code, each in families.items()}
    lexemes = listed_lexemes(lemmas, run.lexicons)
    return next(hold_out(run.texts, run.lexicons, lexemes, "en", seed).folds(run.lexicons))


def lacking(whole: Materials, without: tuple[str, ...]) -> Materials:
    materials, run = whole, whole.run
    if "links" in without:
        materials = replace(materials, links=dict.fromkeys(whole.links, LinkCounts.none()))
    if "corpus" in without:
        words, vectors = whole.hub_only.words, whole.hub_only.vectors[:, : whole.widths.meaning]
        models = whole.models | {"en": from_vectors(words, unit(vectors.astype(np.float32)))}
        materials = replace(materials, models=models)
    if "pretrained" in without:
        widths = widths_of(run.options.dim - whole.widths.pretrained, pretrained=False)
        hub_only = replace(whole.hub_only, vectors=whole.hub_only.vectors[:, -widths.ending :])
        materials = replace(
            materials, run=replace(run, pretrained={}), widths=widths, hub_only=hub_only
        )
    return materials


def trials(data: Path, code: str) -> tuple[list[str], dict[tuple, Examples]]:
    """Return the names of the features, and each trial's examples. Each draws its own words."""
    run, found = planned(data, code), {}
    families = learn_families(run)
    whole = Materials.gather(
        run, "en", from_texts(run, "en"), link_all(run, run.lexicons), families
    )
    for seed, without in enumerate(TRIALS[code], 2):
        held, forms = drawn(run, families, seed), inflected(data, run, code)
        if forms:
            held.training[code, "en"] = held.training[code, "en"].without_sources({*forms.sources})
            held.gold[code, "en"] |= forms
        materials = lacking(replace(whole, links=link_all(run, held.training)), without)
        trial = assemble(materials, {} if "dictionary" in without else held.training)
        for pair, gold in held.gold.items():
            features = list(trial.describer(*pair).candidates(gold.sources[:1]).features)
            each = examples_in(trial, run, pair, held, features)
            most = MOST_WORDS * (4 if forms and pair[0] == code else 1)
            kept = np.random.default_rng(0).permutation(len(each.right))[:most]
            found[code, pair, without, seed] = Examples(*(column[kept] for column in each))
        if forms:  # They count three times in all, as they are what such a dictionary is asked.
            each = examples(trial.describer(code, "en"), forms.translations(), (), features)
            found[code, (code, "en"), ("base forms",), seed] = Examples.joined([each, each])
    return features, found


def fit(names: list[str], sets: list[Examples], steps: int) -> Network:
    features, right, *_ = Examples.joined(sets)
    sample, random = features[::5].reshape(-1, features.shape[-1]), np.random.default_rng(0)
    width = sample.shape[1] + 1
    weights = random.normal(0, width**-0.5, (width, HIDDEN)), random.normal(0, 0.1, HIDDEN)
    parts = (
        sample.mean(axis=0, dtype=float),
        sample.std(axis=0, dtype=float) + 1e-3,
        *weights,
        np.zeros(width),
    )
    start = Network(names, *(part.astype(np.float32) for part in parts))
    inputs = start.inputs(features)
    return descend(start, inputs, right, steps=steps, rate=0.004, pull=1e-3, towards_start=False)


def code_digest() -> str:
    """Kept examples serve only the code that made them."""
    files = [Path(__file__), *sorted(Path(isogloss.__file__).parent.rglob("*.py"))]
    return sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--keep", type=Path, required=True, help="a folder for the examples")
    parser.add_argument("--out", type=Path, help="without it, score each language left out in turn")
    options, sets = parser.parse_args(), {}
    options.keep.mkdir(exist_ok=True)
    for code in TRIALS:
        if not (kept := options.keep / f"{code}-{code_digest()}.pickle").exists():
            kept.write_bytes(pickle.dumps(trials(options.data, code)))
        names, found = pickle.loads(kept.read_bytes())
        sets |= found
    if options.out:
        options.out.write_text(as_json(fit(names, list(sets.values()), 6000)))
        return
    header(
        "Language",
        "Direction",
        "Left out",
        "Held-out P@1, by a network that never saw the language",
    )
    for code in TRIALS:
        network = fit(names, [each for key, each in sets.items() if key[0][:3] != code[:3]], 2500)
        for (_, pair, without, _), each in ((k, v) for k, v in sets.items() if k[0] == code):
            row(code, ":".join(pair), ", ".join(without), adapt(network, each).score["p_at_1"])


if __name__ == "__main__":
    main()
