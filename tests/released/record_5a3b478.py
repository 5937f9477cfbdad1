"""How `5a3b478/` was made, from generated text. It runs only with that commit's code:

    cd tests && PYTHONPATH=CHECKOUT/src python -m released.record_5a3b478 released/5a3b478

Never write that folder again: it stands for what users have saved.
"""

import inspect
import os
import pickle
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from released import answers, interface

import isogloss
from isogloss.ecosystem.scikit_learn import DocumentVectorizer
from isogloss.space.language import Language
from isogloss.space.subwords import SubwordTable
from isogloss.space.transform import Step
from isogloss.text.ngrams import FASTTEXT
from isogloss.text.tokenizer import Tokenizer


def generated_space():
    random = np.random.default_rng(0)
    words = {
        code: sorted({"".join(random.choice(list(letters), 5)) for _ in range(400)})[:150]
        for code, letters in (("toy", "kaßiu"), ("en", "stoe"))
    }
    rows = (random.integers(150, size=(3000, 1)) + random.integers(6, size=(3000, 8))) % 150
    texts = {code: [" ".join(own[i] for i in row) for row in rows] for code, own in words.items()}
    pairs = list(zip(words["toy"], words["en"], strict=True))[:140]
    space = isogloss.train(texts, {"toy:en": pairs}, dim=7, threads=1)

    def noise(*shape):
        return random.standard_normal(shape).astype(np.float32)

    table = SubwordTable(noise(11, space.dim), 3, 4, FASTTEXT)
    imported = Language([f"Wort{i}" for i in range(60)], noise(60, space.dim), subwords=(table,))
    chain = Step("unit"), Step("subtract", noise(space.dim) / 9)
    chain += (Step("multiply", noise(space.dim, space.dim)),)
    imported = replace(imported, tokenizer=Tokenizer(keep_case=True)).transformed(chain)
    # The table of hashed n-grams is cut short, to keep the files small.
    languages = {
        code: replace(each, subwords=tuple(map(shortened, each.subwords)))
        for code, each in space.languages.items()
    }
    space = isogloss.Space(languages | {"ft": imported}, space.metadata, space.lexicons)
    return space, texts, ["low" if row[0] < 75 else "high" for row in rows]


def shortened(table):
    return replace(table, rows=table.rows[:97]) if table.keys is None else table


def of_space(space):
    found = {"metadata": space.metadata, "dictionary": list(space.lexicons["toy", "en"])}
    # "ft" has fastText's hashes, a map, no counts, and keeps its case.
    for source, target in [("toy", "en"), ("en", "toy"), ("ft", "en")]:
        lists = space.translate_all(answers.words_of(space, source), source, target, 2)
        found[source] = answers.of_language(space, source) | {
            "counts": space[source].counts,
            "translations": [
                [[each.word, each.score, each.in_dictionary, each.confidence] for each in one]
                for one in lists
            ],
        }
    return answers.plain(found)


def printed(*arguments):
    return subprocess.check_output([sys.executable, "-m", "isogloss", *arguments])


def store():
    space, texts, labels = generated_space()
    space.save("space")
    Path("documents.txt").write_text("\n".join(texts["toy"][200:212]) + "\n", "utf-8")
    with tempfile.TemporaryDirectory() as scratch:
        lines = [f"{label}\t{text}\n" for label, text in zip(labels, texts["en"], strict=True)]
        Path(scratch, "train.tsv").write_text("".join(lines[:150]))
        Path(scratch, "dev.tsv").write_text("".join(lines[150:200]))
        command = "classify fit space --out classifier.json --centre --seeds 2 --hidden 3"
        files = [f"--{role}=en={scratch}/{role}.tsv" for role in ("train", "dev")]
        subprocess.check_call([sys.executable, "-m", "isogloss", *command.split(), *files])
    found = {"space": of_space(space), "classifier": answers.of_classifier(printed)}
    for name, held in (("holds-space.pickle", space), ("holds-path.pickle", "space")):
        Path(name).write_bytes(pickle.dumps(DocumentVectorizer(held, "toy").fit()))
        found[name] = answers.of_pickle(name)
    return found


def public_interface():
    members = "translate translate_all neighbours vector knows embed save".split()  # noqa: SIM905
    names = [name for name in isogloss.__all__ if inspect.isfunction(getattr(isogloss, name))]
    names += ["Space", *(f"Space.{name}" for name in members), "DocumentVectorizer"]
    calls = {name: interface.parameters(name) for name in names}
    commands = dict(interface.commands())
    # These took their command's options as **settings.
    for name in ("train", "check", "align"):
        options = {each.name for each in commands[f"isogloss {name}"].params}
        options -= {"corpus", "dictionary", "vectors", "as_json", *calls[name]["keywords"]}
        calls[name]["keywords"] += sorted(options - ({"resume"} if name == "check" else set()))
    flags = {name: interface.flags(command) for name, command in commands.items()}
    return {"names": isogloss.__all__, "calls": calls, "commands": flags}


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir()
    os.chdir(sys.argv[1])
    answers.write("answers.json", store())
    answers.write("interface.json", public_interface())
