"""The review page, asked as a browser would ask it: its speed, and what decisions teach it.

    python benchmarks/review.py speed        # 500 against 50,000 generated lexemes
    python benchmarks/review.py wolof DATA   # a reviewer who answers from GATITOS
    python benchmarks/review.py tsez DATA    # a linguist who answers from the gold glosses
    python benchmarks/review.py swahili DATA # how much of a Testament 500 decisions cover

With --keep FOLDER the projects stay there, and a trained one is used again.
"""

import argparse
import shutil
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from random import Random
from statistics import mean, median
from typing import Any

import numpy as np
from harness import header, row

import isogloss
from isogloss import Space
from isogloss.apps.review.project import Project
from isogloss.apps.review.web import create_app
from isogloss.formats.field.interlinear.lines import gloss_item
from isogloss.formats.field.interlinear.read import read_analysed
from isogloss.formats.sources import Source
from isogloss.space.language import Language
from isogloss.space.models import Models
from isogloss.tasks.gloss.glosser import Glosser
from isogloss.text.interlinear import Sentence
from isogloss.text.lexicon import Lexicon

SIZES = 500, 50_000
LISTED, TARGETS, DIM, ROUNDS = 200, 2000, 32, 40
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
DECISIONS, BETWEEN = 300, 100
TSEZ_LINES, CORRECTED = 1000, (0, 10, 25, 50, 100)


class Page:
    def __init__(self, project: Project) -> None:
        self.project, self._client = project, create_app(project).test_client()

    def ask(self, path: str, body: object = None, **values: object) -> Any:
        method = "GET" if body is None else "POST"
        answer = self._client.open(f"/api/{path}", method=method, json=body, query_string=values)
        assert answer.status_code == 200, answer.text
        return answer.json

    def run(self, kind: str) -> None:
        job = self.project.start(kind)
        job.wait()
        assert not job.error, job.error

    def learn(self) -> None:
        while self.project.learner.step():
            pass
        assert not self.project.learner.error

    def cards(self) -> Iterator[dict]:
        """The waiting ones, as the page lists them."""
        offset, more = 0, True
        while more:
            found = self.ask("words", offset=offset)
            yield from found["words"]
            offset, more = offset + len(found["words"]), found["more"]

    def accept(self, card: dict, translation: str) -> None:
        seen = {key: card[key] for key in ("word", "revision", "kind")}
        shown = {"forms": [form for form, _ in card["forms"]], "translation": translation}
        self.ask("decisions", [seen | shown | {"state": "accepted"}])


@contextmanager
def trained(folder: Path, code: str, files: Mapping[str, bytes]) -> Iterator[Page]:
    """Drop the files and train. The decisions go into a copy."""
    if not (folder / "space").exists():
        with closing(Project(folder)) as project:
            project.name_languages(code, "en")
            for name, data in files.items():
                project.files.add("dropped", name, [data])
            Page(project).run("train")
    with (
        tempfile.TemporaryDirectory() as scratch,
        closing(Project(shutil.copytree(folder, Path(scratch, "copy")))) as project,
    ):
        (page := Page(project)).run("open")
        yield page


def testament(data: Path, own: str) -> dict[str, bytes]:
    paths = data / "field" / own, data / "field/wolof/eng-web.usfm.tar.xz"
    return {path.name: path.read_bytes() for path in paths}


def wolof(data: Path, folder: Path) -> None:
    """The reviewer goes down the queue, and accepts each card for which GATITOS has a form.

    The others are its words that are on no accepted card. Any form of a listed gloss is right.
    """
    with trained(folder / "wolof", "wol", testament(data, "wolof/wol.usfm.tar.xz")) as page:
        first, gold = page.project.advisor.trained, defaultdict(list)
        spell = first.space["wol"].spell
        for word, gloss in isogloss.read_dictionary(
            data / "field/wolof/wo-en.gatitos.tsv", first.pair
        ):
            if first.counts.get(spell(word)):
                gold[spell(word)].append(gloss)

        def suggested() -> dict[str, dict | None]:
            return {w: next(iter(page.ask("word", word=w)["suggestions"]), None) for w in gold}

        stages = {"0": suggested()}
        for done in range(BETWEEN, DECISIONS + 1, BETWEEN):
            answers = []
            for card in page.cards():
                forms = (spell(word) for word in (card["word"], *(f for f, _ in card["forms"])))
                if len(answers) < BETWEEN and (known := [*filter(gold.__contains__, forms)]):
                    answers.append((card, known))
            for card, known in answers:
                page.accept(card, "; ".join(gold[known[0]]))
            for word in (word for _, known in answers for word in known):
                gold.pop(word, None)
            page.learn()
            stages[f"{done - BETWEEN + len(answers)}"] = suggested()
        page.run("train")
        page.learn()
        stages[f"{DECISIONS}, trained again"] = suggested()
        gold = {w: own for w, own in gold.items() if page.ask("word", word=w)["state"] == "waiting"}

    print(f"{len(gold)} other words")
    header("Decisions", "First is right", "Gained", "Lost", "Has a confidence", "Its mean")
    rights: dict[str, set[str]] = {}
    for stage, found in stages.items():
        best = {word: found[word] for word in gold if found[word]}
        rights[stage] = own = {
            word
            for word, each in best.items()
            if first.meaning(each["word"]) in map(first.meaning, gold[word])
        }
        rated = [each["confidence"] for each in best.values() if each["confidence"] is not None]
        changes = len(own - rights["0"]), len(rights["0"] - own)
        shares = 100 * len(rated) / len(gold), 100 * mean(rated or [0.0])
        row(stage, 100 * len(own) / len(gold), *changes, *shares)


def tsez(data: Path, folder: Path) -> None:
    """The project has translated sentences and no glosses. Scored on the words of the dev set."""
    pair, files = ("ddo", "en"), data / "morphology/igt/ddo"
    gold, dev = (
        read_analysed(Source.of(files / f"ddo-{part}-track2-uncovered"), pair)
        for part in ("train", "dev")
    )
    pairs = [(each.line, each.translation) for each in gold[:TSEZ_LINES]]
    table = "".join(f"{line}\t{translation}\n" for line, translation in pairs)
    bare = [Sentence.of(each.line, each.translation) for each in dev]

    def score(name: object, glossed: Sequence[tuple[Sentence, object]]) -> None:
        both = (
            zip(own.words, true.words, strict=True)
            for (own, _), true in zip(glossed, dev, strict=True)
        )
        words = [(own.parse, true.approved) for each in both for own, true in each if true.approved]
        row(name, 100 * mean(float(bool(a) and gloss_item(a) == gloss_item(b)) for a, b in words))

    header("Corrected sentences", "Words right")
    with trained(folder / "tsez", "ddo", {"text.tsv": table.encode()}) as page:
        key = page.ask("texts")["texts"][0]["key"]
        for number, each in enumerate(gold[: CORRECTED[-1] + 1]):
            if number in CORRECTED:
                page.learn()
                score(number, page.project.texts.glossing(bare, "dev"))
            typed = [
                {"place": at, "typed": {"morphemes": parse.forms, "gloss": gloss_item(parse)}}
                for at, word in enumerate(each.words)
                if (parse := word.approved)
            ]
            if typed and number < CORRECTED[-1]:
                shown = page.ask("text", key=key, start=number)["sentences"][0]
                assert shown["line"] == each.line
                seen = {name: shown[name] for name in ("number", "line", "revision")}
                page.ask("glosses", seen | {"key": key, "analyses": typed})
    glossed = {pair: gold[: CORRECTED[-1]]}
    for name, parallel in ("the same text", {pair: pairs}), ("nothing else", None):
        space = isogloss.train(interlinear=glossed, parallel=parallel, hub="en")
        score(f"`train` on those 100, with {name}", list(Glosser(space, *pair).sentences(bare)))


def swahili(data: Path, folder: Path) -> None:
    """Phrases are left out, as their words are counted already. A card may hold stray forms."""
    with trained(folder / "swahili", "swh", testament(data, "swahili/swh.usfm.tar.xz")) as page:
        cards = [each for each in page.cards() if " " not in each["word"]]
    forms = Counter({form: count for each in cards for form, count in each["forms"]})
    header("500 decisions", f"Of {forms.total():,} words of text", f"Of {len(forms):,} forms")
    for name, counts in (
        ("On the queue's first cards", [n for each in cards[:500] for _, n in each["forms"]]),
        ("On the commonest forms", [count for _, count in forms.most_common(500)]),
    ):
        row(name, 100 * sum(counts) / forms.total(), 100 * len(counts) / len(forms))


def make_space(missing: int) -> Space:
    random, numbers = Random(0), np.random.default_rng(0)
    spellings = ("".join(random.choices(SYLLABLES, k=random.randint(4, 5))) for _ in range(10**5))
    words = list(dict.fromkeys(spellings))
    targets, sources = words[:TARGETS], words[TARGETS : TARGETS + LISTED + missing]
    meanings = numbers.standard_normal((TARGETS, DIM), np.float32)
    vectors = meanings[np.arange(len(sources)) % TARGETS]
    vectors += numbers.standard_normal(vectors.shape, np.float32) / 2
    counts = 10**6 // np.arange(1, len(sources) + 1)
    languages = {"xx": Language(sources, vectors, counts=counts), "en": Language(targets, meanings)}
    lexicon = Lexicon.of(zip(sources[:LISTED], targets, strict=False))
    space = Space(languages, {"confidence": {"xx:en": [0, 4, 0.8, -1]}}, {("xx", "en"): lexicon})
    space.models = Models(lemmas={"xx": {word: word for word in sources}})  # None is a form.
    return space


def timed(page: Page) -> dict[str, list[float]]:
    """The median milliseconds of each request, by the clock and of the processor."""
    times = defaultdict(list)

    def time_of(label: str, ask: Callable[..., Any], *given: object, **values: object) -> Any:
        start = np.array([time.perf_counter(), time.thread_time()])
        answer = ask(*given, **values)
        times[label].append(1000 * ([time.perf_counter(), time.thread_time()] - start))
        return answer

    words = Random(1).sample(page.project.advisor.languages[0].words[LISTED:], 10 * ROUNDS)
    lines = (" ".join(words[start : start + 10]) for start in range(0, len(words), 10))
    key = page.ask("texts", "\n".join(lines))["key"]
    for number, word in enumerate(words[:ROUNDS]):
        assert time_of("Search for a word", page.ask, "words", search=word, state="all")["words"]
        time_of("Search for four letters inside it", page.ask, "words", search=word[1:5])
        card = time_of("Open a card", page.ask, "word", word=word)
        time_of("Decide", page.accept, card, "sense")
        shown = page.ask("text", key=key, start=number)["sentences"][0]
        seen = {name: shown[name] for name in ("number", "line", "revision")}
        typed = {"place": 0, "typed": {"morphemes": "", "gloss": f"gloss{number}"}}
        body = seen | {"key": key, "analyses": [typed]}
        time_of("Correct a gloss", page.ask, "glosses", body)
    return {label: [*map(median, zip(*own, strict=True))] for label, own in times.items()}


def speed(data: Path, folder: Path) -> None:
    found, sizes = [], []
    for size in SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            make_space(size).save(space := Path(scratch, "space"))
            with closing(Project(Path(scratch, "project"))) as project:
                project.use_space(space)
                project.name_languages("xx", "en")
                (page := Page(project)).run("open")
                page.learn()
                sizes.append(f"{page.ask('status')['tally']['waiting']:,} lexemes")
                found.append(timed(page))
    header("Median milliseconds", *sizes, *(f"Processor: {each}" for each in sizes))
    for label in found[0]:
        row(label, *(each[label][clock] for clock in (0, 1) for each in found))


def main() -> None:
    runs = {each.__name__: each for each in (speed, wolof, tsez, swahili)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", choices=runs)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--keep", type=Path)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        runs[given.run](given.data, given.keep or Path(scratch))


if __name__ == "__main__":
    main()
