"""A baseline: an encoder fine-tuned on labels and on unlabelled text (UDA, Xie et al. 2020).

The original noises a text by translating it there and back. This reconstruction drops words, or
replaces them by their neighbours in a space.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from isogloss.core import progress
from isogloss.core.errors import InputError, import_extra
from isogloss.core.neighbours.search import top_k
from isogloss.core.numerics import blocks
from isogloss.core.threads import limited_to
from isogloss.evaluate.classification import Answers, ClassificationScore, signature_of
from isogloss.formats.sources import Encoding, by_language
from isogloss.formats.vectors.encoders import limited_torch
from isogloss.research.pretrained import pretrained
from isogloss.space.language import Language
from isogloss.space.space import Space
from isogloss.tasks.classify.transfer import DEV, Labelled, Task, read_task
from isogloss.tasks.classify.unlabelled import Corpora, sample_lines

TEMPERATURE, SURE = 0.4, 0.8
_DROPPED, _REPLACED = 0.1, 0.1  # Shares of a text's words.
_NEIGHBOURS, _AMONG = 5, 20_000
_WARMING = 0.1  # The share of the steps in which the rate rises. It then falls to zero.
_CHECKS = 4  # Of the dev set.
_TEXTS_PER_BATCH = 32


@dataclass(frozen=True)
class Tuning:
    """A step has ``batch`` labelled texts and as many unlabelled ones.

    With ``layers``, only so many of the top layers learn.
    """

    steps: int = 2000
    batch: int = 16
    rate: float = 2e-5
    layers: int | None = None
    max_tokens: int = 256

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is not None and not value > 0:
                raise InputError(f"--{name.replace('_', '-')} must be above 0, not {value!r}")


def evaluate_fine_tuning(
    encoder: str,
    train: Labelled,
    dev: Labelled,
    test: Labelled,
    *,
    corpus: Corpora | None = None,
    space: Space | None = None,
    steps: int = Tuning.steps,
    batch: int = Tuning.batch,
    rate: float = Tuning.rate,
    layers: int | None = None,
    max_tokens: int = Tuning.max_tokens,
    seed: int = 1,
    threads: int | None = None,
    device: str = "cpu",
    encoding: Encoding = "utf-8",
) -> ClassificationScore:
    """Fine-tune a Hugging Face encoder, and score it as `evaluate_classification` does.

    Its answers on the text of ``corpus`` are held steady under noise, for which ``space`` offers
    each word's neighbours.
    """
    tuning = Tuning(steps, batch, rate, layers, max_tokens)
    if not (dev and test):
        raise InputError("give --dev and at least one --test")
    task = read_task(*(by_language(each, encoding) for each in (train, dev, test)))
    samples = sample_lines(by_language(corpus, encoding, "corpus"), seed)
    with limited_to(threads), limited_torch():
        model = FineTuned(encoder, len(task.labels), tuning, seed, device)
        dev_accuracy = model.fit(task, samples, space)
        found = {code: model.answers(task.parts[code].documents.texts) for code in task.tests}
    tests = {code: Answers.of(task, code, each[None], each) for code, each in found.items()}
    settings = (
        f"tuned:{encoder}|tokens:{model.max_tokens}|steps:{steps}|batch:{batch}|rate:{rate:g}"
        f"|layers:{layers or 'all'}|corpus:{','.join(samples or ['none'])}"
        f"|noise:{'neighbours' if space else 'dropping'}|seed:{seed}"
    )
    return ClassificationScore(tests, dev_accuracy, signature_of(task, settings))


class Noise:
    def __init__(self, language: Language | None, random: np.random.Generator) -> None:
        self._language, self._random = language, random

    @cached_property
    def _neighbours(self) -> dict[str, list[str]]:
        if self._language is None:
            return {}
        words, vectors = self._language.words[:_AMONG], self._language.unit_vectors[:_AMONG]
        nearest = top_k(vectors, vectors, _NEIGHBOURS + 1)[0][:, 1:].tolist()
        return {word: [words[at] for at in rows] for word, rows in zip(words, nearest, strict=True)}

    def __call__(self, text: str) -> str:
        words = []
        for word in text.split():
            if (luck := self._random.random()) < _REPLACED and self._language:
                words.append(
                    self._random.choice(self._neighbours.get(self._language.spell(word)) or [word])
                )
            elif luck < 1 - _DROPPED:
                words.append(word)
        return " ".join(words)


def consistency(clean: Any, noised: Any) -> Any:
    """The mean KL divergence from the sharpened ``clean`` logits, where those are sure."""
    clean = clean.detach()
    sharp = (clean / TEMPERATURE).log_softmax(-1)
    divergences = (sharp.exp() * (sharp - noised.log_softmax(-1))).sum(-1)
    return (divergences * (clean.softmax(-1).amax(-1) >= SURE)).mean()


class FineTuned:
    """A model from the Hub or a folder, with a new head."""

    def __init__(self, name: str, classes: int, tuning: Tuning, seed: int, device: str) -> None:
        self._torch = import_extra("torch", "encoders")
        self._torch.manual_seed(seed)
        self._tokenizer = pretrained("AutoTokenizer", name)
        head: dict[str, Any] = {"num_labels": classes, "ignore_mismatched_sizes": True}
        self._model = pretrained("AutoModelForSequenceClassification", name, device, **head)
        self._tuning, self._random = tuning, np.random.default_rng(seed)
        # Two positions are spare, as RoBERTa's start at 2.
        longest = getattr(self._model.config, "max_position_embeddings", tuning.max_tokens + 2) - 2
        self.max_tokens = min(tuning.max_tokens, longest)
        if tuning.layers:
            base = self._model.base_model.requires_grad_(False)
            stack = next(m for m in base.modules() if isinstance(m, self._torch.nn.ModuleList))
            for part in filter(None, [*stack[-tuning.layers :], getattr(base, "pooler", None)]):
                part.requires_grad_(True)

    def fit(self, task: Task, unlabelled: Mapping[str, list[str]], space: Space | None) -> float:
        """Keep the state that is best on the dev set, and return its accuracy there."""
        torch, tuning, random = self._torch, self._tuning, self._random
        labelled = [
            pair
            for role in task.training
            for pair in zip(task.parts[role].documents.texts, task.gold(role), strict=True)
        ]
        noises = {code: Noise(space[code] if space else None, random) for code in unlabelled}
        others = [(text, noises[code]) for code, texts in unlabelled.items() for text in texts]
        learning = [each for each in self._model.parameters() if each.requires_grad]
        optimiser = torch.optim.AdamW(learning, tuning.rate)
        schedule = import_extra("transformers", "encoders").get_linear_schedule_with_warmup(
            optimiser, int(_WARMING * tuning.steps), tuning.steps
        )
        order = np.concatenate(
            [
                random.permutation(len(labelled))
                for _ in range(1 + tuning.steps * tuning.batch // len(labelled))
            ]
        )
        checks = np.linspace(0, tuning.steps, _CHECKS + 1)[1:].round()
        best, kept = -1.0, []
        with progress.task("Fine-tuning", tuning.steps, "steps") as advance:
            for step in range(1, tuning.steps + 1):
                chosen = order[(step - 1) * tuning.batch : step * tuning.batch]
                drawn = random.integers(len(others), size=tuning.batch if others else 0)
                self._add_gradients([labelled[at] for at in chosen], [others[at] for at in drawn])
                torch.nn.utils.clip_grad_norm_(learning, 1.0)
                optimiser.step()
                schedule.step()
                optimiser.zero_grad()
                if step in checks:
                    right = self.answers(task.parts[DEV].documents.texts) == task.gold(DEV)
                    if right.mean() >= best:
                        best, kept = right.mean(), [each.detach().clone() for each in learning]
                advance(1)
        for parameter, value in zip(learning, kept, strict=True):
            parameter.data = value
        return 100 * float(best)

    def _add_gradients(
        self, labelled: list[tuple[str, int]], others: list[tuple[str, Noise]]
    ) -> None:
        texts, labels = map(list, zip(*labelled, strict=True))
        gold = self._torch.tensor(labels, device=self._model.device)
        self._torch.nn.functional.cross_entropy(self._logits(texts, True), gold).backward()
        if others:
            clean = self._logits([text for text, _ in others])
            # Texts that are not sure add nothing to the loss, so their noised copies are not run.
            sure = (clean.softmax(-1).amax(-1) >= SURE).nonzero().flatten().tolist()
            if sure:
                noised = self._logits([others[at][1](others[at][0]) for at in sure], True)
                (consistency(clean[sure], noised) * len(sure) / len(others)).backward()

    def answers(self, texts: list[str]) -> np.ndarray:
        batches = (texts[rows] for rows in blocks(len(texts), _TEXTS_PER_BATCH))
        return np.concatenate([self._logits(batch).argmax(-1).cpu().numpy() for batch in batches])

    def _logits(self, texts: list[str], learning: bool = False) -> Any:
        tokens = self._tokenizer(
            texts, padding=True, truncation=True, max_length=self.max_tokens, return_tensors="pt"
        )
        with self._torch.set_grad_enabled(learning):
            return self._model.train(learning)(**tokens.to(self._model.device)).logits
