"""The columns of the tables: each [[test]] of the file as a step that scores a system."""

from typing import Any

from isogloss.core.errors import InputError
from isogloss.evaluate.retrieval import read_haystack
from isogloss.formats.dictionaries.read import read_dictionary
from isogloss.formats.labelled.rated_pairs import read_rated_pairs
from isogloss.research.experiments.actions import by_language
from isogloss.research.experiments.sections import Section
from isogloss.research.experiments.steps import File, Step
from isogloss.research.experiments.systems import System, check_named
from isogloss.tasks.classify.perceptron import Recipe
from isogloss.tasks.classify.transfer import DEV, TRAIN, read_task
from isogloss.text.lexicon import language_pair
from isogloss.words.retrieval import RETRIEVALS

_RANKED = ("p_at_1", "p_at_5", "p_at_10", "mrr")

# The keys of `evaluate ... --json` that a column can show. The first is the default.
SCORES = {
    "translation": (
        *_RANKED,
        *(f"{score}_all" for score in _RANKED),
        *("p_at_1_fasttext_rule", "p_at_1_joint_align_rule"),
        *("coverage", "identical", "covered_words", "words"),
    ),
    "similarity": ("spearman", "spearman_all", "coverage", "known_pairs", "pairs"),
    "retrieval": (*_RANKED, "queries", "documents"),
    "classification": ("accuracy", "accuracy_sd", "macro_f1", "majority", "dev_accuracy"),
}


def scoring_step(task: str, section: Section, system: System, title: str) -> Step | None:
    """Return None if the system cannot take the task."""
    frozen = system.encoder and not system.tuning
    if not (system.space or task == "classification" or (task == "retrieval" and frozen)):
        return None
    arguments: dict[str, Any] = {"encoding": section.encoding}
    readers = {"translation": _translation, "similarity": _similarity, "retrieval": _retrieval}
    read = readers.get(task, _classification)
    arguments |= read(section, system)
    section.finish()
    action = "fine_tuning" if system.tuning else task
    return Step(action, arguments | ({"space": system.space} if system.space else {}), title)


def comparing_step(step: Step, baseline: Step) -> Step | None:
    """Turn a step that scores a space into one that tests it against another."""
    if not ("space" in step.arguments and "space" in baseline.arguments):
        return None
    arguments = step.arguments | {"baseline": baseline.arguments["space"]}
    return Step("compare", arguments, f"{step.title} against the baseline")


def _translation(section: Section, system: System) -> dict[str, Any]:
    pair, file = section.one_file("dictionary", "{source}:{target}")
    check_named(language_pair(pair), system.codes, "dictionary")
    section.check(read_dictionary, file, language_pair(pair))
    if (retrieval := section.take("retrieval", str, "csls")) not in RETRIEVALS:
        raise InputError(f"unknown retrieval {retrieval!r}. Choose {', '.join(RETRIEVALS)}.")
    return {"dictionary": {pair: file}, "retrieval": retrieval}


def _similarity(section: Section, system: System) -> dict[str, Any]:
    codes, file = section.one_file("pairs", "{target}")
    check_named(codes.split(":"), system.codes, "pairs")
    section.check(read_rated_pairs, file)
    return {"pairs": {codes: file}}


def _retrieval(section: Section, system: System) -> dict[str, Any]:
    pair, file = section.one_file("sentences", "{source}:{target}")
    section.check(read_haystack, file, language_pair(pair))
    arguments: dict[str, Any] = {"sentences": {pair: file}}
    if others := section.take("documents", str, None):
        arguments["documents"] = section.files.find(others)
    options = section.given(vectors_only=bool)
    if system.space:
        check_named(language_pair(pair), system.codes, "sentences")
    return arguments | (system.encoder or options)


def _classification(section: Section, system: System) -> dict[str, Any]:
    train, dev, test = (section.one_file(role, "{source}") for role in (TRAIN, DEV, "test"))
    sets = {TRAIN: dict([train]), DEV: dict([dev]), "test": dict([test])}
    section.check(read_task, *sets.values())
    recipe = section.given(epochs=int, seeds=int, seed=int, centre=bool, plain_mean=bool)
    if hidden := section.take("hidden", list[int], []):
        recipe["hidden"] = [] if hidden == [0] else hidden
    corpus, chosen = by_language(section.corpus()), Recipe(**recipe)
    if system.encoder and system.tuning:
        return sets | {"corpus": corpus, "seed": chosen.seed} | system.encoder | system.tuning
    documents = {TRAIN: train[1], DEV: dev[1], test[0]: test[1]}
    if system.space:
        check_named([train[0], dev[0], test[0], *corpus], system.codes, "the test")
        return sets | recipe | ({} if chosen.is_network else {"corpus": corpus})
    features = {role: _features(file, section, system) for role, file in documents.items()}
    return sets | recipe | {"features": features}


def _features(documents: File, section: Section, system: System) -> Step | File:
    name = documents.path.name
    if system.encoder:
        arguments = system.encoder | {"documents": documents, "encoding": section.encoding}
        model = system.encoder["encoder"]
        return Step("encode", arguments, f"encode {name} with {model.source}")
    return section.files.find(str(system.features).replace("{file}", name))
