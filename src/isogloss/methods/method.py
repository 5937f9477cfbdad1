"""What every training method is: its options, its checks, its cost and its run."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from isogloss.inputs.interlinear import AnalysedText
from isogloss.inputs.linked import LinkedText
from isogloss.inputs.pretrained import Pretrained
from isogloss.inputs.texts import Text
from isogloss.space.language import Language
from isogloss.space.models import Models
from isogloss.space.space import Space
from isogloss.text.grammar import Listed
from isogloss.text.lexicon import LanguagePair, Lexicon
from isogloss.training.checkpoint import Checkpoint
from isogloss.training.options import Options

logger = logging.getLogger(__name__)

JOINT_OBJECTIVE = ("alpha", "penalty", "context_only", "share_subwords")
"""The options that fastText's skip-gram does not have."""


@dataclass(frozen=True)
class Run:
    """``trained`` is the space of the method's ``base``, where that has been made already."""

    texts: dict[str, Text]
    lexicons: dict[LanguagePair, Lexicon]
    options: Options
    settings: dict[str, Any] = field(default_factory=dict)  # Those that only this method has.
    bitexts: Sequence[LinkedText] = ()
    pretrained: Mapping[str, Pretrained] = field(default_factory=dict)
    checkpoints: Path | None = None
    trained: Space | None = None
    listed: Mapping[str, list[Listed]] = field(default_factory=dict)  # The lexicons' grammar.
    analysed: Sequence[AnalysedText] = ()
    has_dictionary: bool = True  # The stems of glossed texts alone are no fair test of a space.

    @property
    def sizes(self) -> list[int]:
        return [len(text.corpus.tokens) for text in self.texts.values()]

    def checkpoint(self, stage: int = 0) -> Checkpoint | None:
        return Checkpoint(self.checkpoints / f"stage-{stage}") if self.checkpoints else None


@dataclass(frozen=True)
class Outcome:
    languages: dict[str, Language]
    notes: dict[str, Any]  # Added to the space's metadata.
    models: Models = field(default_factory=Models)


class Estimate(NamedTuple):
    seconds: float
    memory_bytes: int
    threads: int


class Method(ABC):
    """`check`, `train` and experiments all ask these questions, so they cannot disagree."""

    options: Options
    ignored: Collection[str] = ()  # Fields of ``options`` that have no effect.
    settings: Mapping[str, Any] = {}  # Its own options, with their defaults.
    supervised = True  # Whether it expects a dictionary.
    # Phrases, pretrained languages and its own links. Others get the sure links as a dictionary.
    uses_everything = False
    # What experiments can share between rows: a model of each language, or another method's.
    trains_apart = False
    base: str | None = None

    def choose(self, given: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
        """Split what was asked for into changes to ``options``, and all of ``settings``."""
        changes = {name: value for name, value in given.items() if value is not None}
        settings = {name: changes.pop(name, default) for name, default in self.settings.items()}
        used = self.used(self.options.updated(**changes), settings)
        for name in [name for name in given if given[name] is not None and name not in used]:
            logger.warning("--%s has no effect here, and is left out", name.replace("_", "-"))
            changes.pop(name, None)
        return changes, settings

    def used(self, options: Options, settings: Mapping[str, Any]) -> dict[str, Any]:
        """Return the options and settings that bear on the result."""
        ignored = [*self.ignored, *(["reuse"] if options.exact else [])]
        ignored += [] if options.max_n else ["min_n", "share_subwords"]
        return {k: v for k, v in (asdict(options) | dict(settings)).items() if k not in ignored}

    def sized(self, tokens: Sequence[int], pretrained: bool) -> dict[str, float]:
        """Return the defaults that follow from the sizes of the corpora."""
        return {}

    def check_settings(  # noqa: B027
        self, codes: Collection[str], linked: Collection[LanguagePair], settings: Mapping[str, Any]
    ) -> None:
        """Refuse what can be refused before any corpus is read."""

    def check_inputs(self, run: Run) -> None:  # noqa: B027
        """Refuse what would stop the run after its long work."""

    @abstractmethod
    def estimate(self, run: Run) -> Estimate: ...

    @abstractmethod
    def run(self, run: Run) -> Outcome: ...
