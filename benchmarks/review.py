"""How long the review page waits for its server, with 500 and with 50,000 words in the queue.

    python benchmarks/review.py

The words are generated. Both servers run at once and are asked in turn, over HTTP.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from statistics import median
from urllib.parse import urlencode, urlsplit

import numpy as np
from harness import header, row

from isogloss import Space
from isogloss.space.language import Language
from isogloss.text.lexicon import Lexicon

SIZES = 500, 50_000
LISTED, TARGETS, DIM, ROUNDS = 200, 2000, 32, 60
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def make_space(missing: int) -> Space:
    random, numbers = Random(0), np.random.default_rng(0)
    spellings = ("".join(random.choices(SYLLABLES, k=random.randint(3, 5))) for _ in range(10**5))
    words = list(dict.fromkeys(spellings))
    targets, sources = words[:TARGETS], words[TARGETS : TARGETS + LISTED + missing]
    meanings = numbers.standard_normal((TARGETS, DIM), np.float32)
    vectors = meanings[np.arange(len(sources)) % TARGETS]
    vectors += numbers.standard_normal(vectors.shape, np.float32) / 2
    counts = 10**6 // np.arange(1, len(sources) + 1)
    languages = {"xx": Language(sources, vectors, counts=counts), "en": Language(targets, meanings)}
    lexicon = Lexicon.of(zip(sources[:LISTED], targets, strict=False))
    return Space(languages, {"confidence": {"xx:en": [0, 4, 0.8, -1]}}, {("xx", "en"): lexicon})


class Server:
    def __init__(self, folder: Path, missing: int) -> None:
        space = make_space(missing)
        space.save(folder / str(missing))
        command = ["-m", "isogloss", "-q", "review", folder / str(missing), "--port=0"]
        self.process = subprocess.Popen([sys.executable, *command], stdout=subprocess.PIPE)
        self.address = urlsplit(self.process.stdout.readline().decode().strip())
        self.connection = HTTPConnection(self.address.netloc)
        self.words = Random(1).sample(space["xx"].words[LISTED:], 2 * ROUNDS)
        self.times: dict[str, list[float]] = defaultdict(list)

    def ask(self, label: str, path: str, body: object = None, **values: object) -> dict:
        start = time.perf_counter()
        method, data = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
        self.connection.request(method, f"{self.address.path}api/{path}?{urlencode(values)}", data)
        response = self.connection.getresponse()
        answer = json.load(response)
        self.times[label].append(1000 * (time.perf_counter() - start))
        assert response.status == 200, answer
        return answer

    def accept(self, label: str) -> dict:
        decision = {"word": self.words.pop(), "revision": 0, "state": "accepted"}
        return self.ask(label, "decisions", [decision | {"translation": "sense"}])["status"]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        servers = [Server(Path(folder), size) for size in SIZES]
        try:
            measure(servers)
        finally:
            for server in servers:
                server.process.terminate()
                server.process.wait()
    header("Median milliseconds", *(f"{size:,} words" for size in SIZES), "Ratio")
    for label in filter(None, servers[0].times):
        small, large = (median(server.times[label]) for server in servers)
        row(label, small, large, large / small)


def measure(servers: list[Server]) -> None:
    for server, size in zip(servers, SIZES, strict=True):
        while (status := server.ask("", "status"))["job"]["running"] or status["learning"][
            "unranked"
        ]:
            time.sleep(0.2)
        assert status["tally"]["waiting"] == size, status
    for _ in range(ROUNDS):
        for server in servers:
            word = server.words[-1]
            assert server.ask("Search for a word", "words", search=word)["words"][0]["word"] == word
            server.ask("Search for its first two letters", "words", search=word[:2])
            server.ask("Search for four letters inside it", "words", search=word[1:5])
            server.ask("List the next page", "words", offset=50)
            server.ask("Open a word", "word", word=word)
            server.accept("Decide")
    for server in servers:  # Learning starts after a pause, and competes with the next decision.
        for _ in range(6):
            time.sleep(0.72)
            server.accept("Decide just as learning has started")


if __name__ == "__main__":
    main()
