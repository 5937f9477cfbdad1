"""Zero-shot transfer: a classifier learns in one language and is scored in others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from isogloss.core.errors import InputError
from isogloss.core.threads import limited_to
from isogloss.formats.sources import Encoding, by_language
from isogloss.formats.vectors.encoders import Encoder
from isogloss.formats.vectors.features import FEATURES, FeatureSource, write_features
from isogloss.space.space import Space
from isogloss.store.files import FilePath, local_path
from isogloss.tasks.classify.fitting import check_corpus_use, fit_task, second_look, suited
from isogloss.tasks.classify.perceptron import Recipe, mean_probabilities
from isogloss.tasks.classify.transfer import DEV, TRAIN, Labelled, Task, Vectors, read_task
from isogloss.tasks.classify.translating import SecondLook
from isogloss.tasks.classify.unlabelled import Corpora, encode_samples, sample_lines
from isogloss.version import __version__


@dataclass(frozen=True, eq=False)
class Answers:
    """One test set's label numbers: the true ones, each seed's, and those of all seeds together.

    Documents that were ``trained_on`` are not among them.
    """

    gold: np.ndarray
    by_seed: np.ndarray
    combined: np.ndarray
    trained_on: int = 0

    @classmethod
    def of(cls, task: Task, code: str, by_seed: np.ndarray, combined: np.ndarray) -> "Answers":
        new = ~task.trained_on(code)
        return cls(task.gold(code)[new], by_seed[:, new], combined[new], int(np.sum(~new)))

    @property
    def accuracies(self) -> np.ndarray:
        return 100 * (self.by_seed == self.gold).mean(axis=1)

    def as_dict(self) -> dict[str, Any]:
        return {
            **_mean_and_spread(self.accuracies),
            "macro_f1": float(np.mean([macro_f1(self.gold, each) for each in self.by_seed])),
            "majority": 100 * float(np.bincount(self.gold).max() / len(self.gold)),
            "documents": len(self.gold),
            "trained_on": self.trained_on,
        }


@dataclass(frozen=True, eq=False)
class ClassificationScore:
    """Scores in per cent. With several test languages, each weighs the same in the means."""

    tests: dict[str, Answers] = field(repr=False)
    dev_accuracy: float | None
    signature: str

    @property
    def accuracy(self) -> float:
        return self.as_dict()["accuracy"]

    def as_dict(self) -> dict[str, Any]:
        tests = {code: answers.as_dict() for code, answers in self.tests.items()}
        by_seed = np.mean([answers.accuracies for answers in self.tests.values()], axis=0)
        means = {
            key: float(np.mean([scores[key] for scores in tests.values()]))
            for key in ("macro_f1", "majority")
        }
        rest = {"dev_accuracy": self.dev_accuracy, "tests": tests, "signature": self.signature}
        trained_on = sum(answers.trained_on for answers in self.tests.values())
        return _mean_and_spread(by_seed) | means | {"trained_on": trained_on} | rest


def evaluate_classification(
    space: Space | None,
    train: Labelled,
    dev: Labelled | None,
    test: Labelled,
    *,
    corpus: Corpora | None = None,
    encoder: str | None = None,
    features: Mapping[str, FeatureSource] | None = None,
    save_features: FilePath | None = None,
    hidden: Sequence[int] | None = None,
    epochs: int | None = None,
    seeds: int = Recipe.seeds,
    seed: int = Recipe.seed,
    centre: bool = False,
    plain_mean: bool = False,
    translate: bool = True,
    max_tokens: int | None = None,
    bfloat16: bool = False,
    threads: int | None = None,
    device: str = "cpu",
    segment: Mapping[str, str] | None = None,
    encoding: Encoding = "utf-8",
) -> ClassificationScore:
    """Train on ``{"en": documents}``, check on ``dev`` and score each language of ``test``.

    Documents are a path or (label, text) pairs. Their vectors come from ``space``, from a Hugging
    Face ``encoder``, or from ``features``, whose keys are "train", "dev" and the test languages.
    The classifier teaches itself on the unlabelled text of each language of ``corpus``. In a
    space it may ``translate`` the words of doubtful documents.
    """
    recipe = Recipe(hidden, epochs, seeds, seed, centre, plain_mean)
    if [space, encoder, features].count(None) != 2:
        raise InputError("give exactly one of a space, --encoder and --features")
    if encoder is None and (max_tokens is not None or bfloat16):
        raise InputError("--max-tokens and --bfloat16 are options of --encoder")
    if corpus and features is not None:
        raise InputError("--corpus needs a space or --encoder, to turn its text into vectors")
    check_corpus_use(recipe, corpus)
    if not test:
        raise InputError("give at least one test set, as in --test sw=PATH")
    task = read_task(*(by_language(each, encoding) for each in (train, dev, test)))
    saved = {}
    if save_features:
        for role in task.parts:
            saved[role] = local_path(save_features) / f"{role.replace(':', '-')}.npy"
            FEATURES.check(saved[role], dict(features or {}).values())
    samples = sample_lines(by_language(corpus, encoding, "corpus"), seed)
    look = None
    with limited_to(threads):
        if space is not None:
            recipe = suited(recipe, space, task, samples)
            origin: str = recipe.pooling
            vectors = task.vectors_from_space(space, origin, segment)
            unlabelled = encode_samples(space, samples, segment)
            look = second_look(space, task, vectors, recipe, segment) if translate else None
        elif encoder is not None:
            model = Encoder(encoder, max_tokens, bfloat16, device)
            vectors, origin = task.vectors_from_encoder(model), model.signature
            unlabelled = {code: model.embed(lines) for code, lines in samples.items()}
        else:
            files = by_language(features, encoding, "features")
            vectors, origin = task.vectors_from_files(files), "features"
            unlabelled = {}
        for role, path in saved.items():
            write_features(vectors[role], path)
        return score_vectors(task, vectors, recipe, origin, unlabelled, look)


def score_vectors(
    task: Task,
    vectors: Vectors,
    recipe: Recipe,
    origin: str,
    unlabelled: Vectors | None = None,
    look: SecondLook | None = None,
) -> ClassificationScore:
    fitted = fit_task(task, vectors, recipe, unlabelled, look)
    examples = task.examples(vectors, recipe.centre)
    tests = {}
    for code in task.tests:
        (rows, gold), voters = examples[code], fitted.voters(code)
        if look:
            rows = look.revised(code, task.parts[code].documents.texts, rows, voters[0])
        by_seed = np.stack([network.logits(rows).argmax(axis=1) for network in voters])
        # Logistic regression has one solution, whatever the seed.
        by_seed = np.broadcast_to(by_seed, (recipe.seeds, len(gold)))
        tests[code] = Answers.of(task, code, by_seed, mean_probabilities(voters, rows).argmax(1))
    checks = [network.accuracy(fitted.dev) for network in fitted.checked if len(fitted.dev.labels)]
    settings = f"logistic|corpus:{','.join(unlabelled or ['none'])}"
    if look and any(map(look.translates, task.tests)):
        origin += "+translated"
    if recipe.is_network:
        settings = (
            f"hidden:{','.join(map(str, recipe.sizes)) or 0}"
            f"|epochs:{recipe.epochs_for(len(vectors[TRAIN]))}"
            f"|seeds:{recipe.seed}-{recipe.seed + recipe.seeds - 1}"
        )
    settings = f"vectors:{origin}|{settings}|centre:{'yes' if recipe.centre else 'no'}"
    return ClassificationScore(
        tests, float(np.mean(checks)) if checks else None, signature_of(task, settings)
    )


def signature_of(task: Task, settings: str) -> str:
    languages = ",".join(task.parts[role].language for role in task.training)
    dev = task.parts[DEV].language if DEV in task.parts else "none"
    return f"train:{languages}|dev:{dev}|{settings}|v:{__version__}"


def macro_f1(gold: np.ndarray, predicted: np.ndarray) -> float:
    """The mean F1, in per cent, of the labels that are true or predicted at least once."""
    mentions = np.bincount(np.concatenate([gold, predicted]))
    hits = np.bincount(gold[gold == predicted], minlength=len(mentions))
    return 100 * float(np.mean(2 * hits[mentions > 0] / mentions[mentions > 0]))


def _mean_and_spread(accuracies: np.ndarray) -> dict[str, Any]:
    return {
        "accuracy": float(accuracies.mean()),
        "accuracy_sd": float(accuracies.std(ddof=1)) if len(accuracies) > 1 else None,
        "accuracies": accuracies.tolist(),
    }
