"""How `dd665c7/` was made, from generated text. It runs only with that commit's code:

    cd tests && PYTHONPATH=CHECKOUT/src python -m released.record_dd665c7 released/dd665c7

Never write that folder again: it stands for what users have saved.
"""

import inspect
import os
import pickle
import subprocess
import sys
from collections import Counter
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from unittest import mock

from released import answers, interface

import isogloss
from isogloss.apps.review.files import Reading
from isogloss.apps.review.project import Project
from isogloss.apps.toy_languages import generate
from isogloss.ecosystem.scikit_learn import DocumentClassifier, DocumentVectorizer

EARLIER = Path(__file__).resolve().with_name("5a3b478")
NUMBERS = "1984 12345678901234567890"


def small_world():
    """Only what is said with the commonest words, to keep the files small."""
    toy = generate(9000, parallel=2000)

    def words(text):
        return text.lower().rstrip(".").split()

    counts = Counter(word for text in toy.corpora["en"] for word in words(text))
    common = {word for word, _ in counts.most_common(105)}
    lists = {name: getattr(toy, name) for name in ("dictionary", "held_out", "unseen")}
    rest = {w for own in lists.values() for pair in own if pair[1] not in common for w in pair}
    return replace(
        toy,
        corpora={
            code: [text for text in texts if rest.isdisjoint(words(text))][:1500]
            for code, texts in toy.corpora.items()
        },
        parallel=[s for s in toy.parallel if rest.isdisjoint(s.words["toy"])][:220],
        **{name: [pair for pair in own if pair[1] in common] for name, own in lists.items()},
    )


def spelled(text):
    """Give toy what its spelling rule is about: a letter with a twin, and a sign in words."""
    return text.replace("z", "ş").replace("Z", "Ş").replace("lar", "'lar")


def pairs(listed):
    return [(spelled(word), translation) for word, translation in listed]


TOY = small_world()
CORPORA = {"toy": [*map(spelled, TOY.corpora["toy"]), NUMBERS], "en": TOY.corpora["en"]}
LINES = [(spelled(each.text("toy")), each.text("en")) for each in TOY.parallel]
PARALLEL, TEST = LINES[:200], LINES[200:]
DICTIONARY = [*pairs(TOY.dictionary), ("wa", "subject marker")]
ADDED = pairs(TOY.held_out[::20]), pairs(TOY.held_out[1::20])
GOLD = [each for each in pairs(TOY.held_out + TOY.unseen) if each not in ADDED[0] + ADDED[1]]
LABELLED = [("past" if "yesterday" in text else "other", text) for text in CORPORA["en"][:300]]
LABELLED = [("now" if "now" in text else label, text) for label, text in LABELLED]


def printed(*arguments):
    return subprocess.check_output([sys.executable, "-m", "isogloss", *arguments])


def store_spaces():
    inputs, options = (CORPORA, {"toy:en": DICTIONARY}), {"threads": 1, "sample": 0.01}
    options |= {"spelling": {"toy": "auto a'a ș=ş"}, "epochs": 10}
    # To keep the files small. The space of the review project has all 32,768 rows.
    with mock.patch("isogloss.methods.auto.parts._SPELLING_ROWS", 1024):
        space = isogloss.train(*inputs, parallel={"toy:en": PARALLEL}, dim=21, **options)
    assert space.is_ranked("toy", "en") and "toy:en" in space.metadata["confidence"]
    assert "rows:toy" in space.models["sentences"]
    space.save("space")
    isogloss.load("space").save("space-8-bits", bits=8)
    isogloss.update("space", {"toy:en": ADDED[0]}, out="space-updated")
    isogloss.update("space-updated", {"en:toy": [pair[::-1] for pair in ADDED[1]]})
    options["epochs"] = 60
    isogloss.train(*inputs, method="duong", dim=12, out="space-unranked", **options)
    return space


def of_space(name):
    space = isogloss.load(name)
    words = space["toy"].words
    twin, signed = (next(word for word in words if sign in word) for sign in "ş'")
    more = {"toy": [twin.replace("ş", "ș"), signed.replace("'", "’")], "en": []}
    assert all(space.knows(word, "toy") for word in more["toy"])
    texts = {"toy": answers.lines("documents.txt")[:4], "en": answers.lines("queries.txt")[:4]}
    listed = answers.entries(space, [word for word, _ in DICTIONARY + pairs(TOY.held_out)])
    found = {
        "metadata": space.metadata,
        "dictionary": listed,
        "p_at_1": answers.p_at_1(space, GOLD, listed),
        "confident": space.translate(GOLD[0][0], "toy", "en")[0].confidence is not None,
    }
    for code, other in answers.DIRECTIONS:
        found[code] = answers.of_language(space, code, more[code]) | {
            "more": more[code],
            "counts": space[code].counts,
            "rare": answers.rare_words(space, code, other),
            "texts": texts[code],
            "encoded": space.encode(texts[code], code),
        }
    return answers.plain(found)


def of_earlier_space():
    """5a3b478 recorded no score. This release gives that space's very suggestions."""
    space = isogloss.load(EARLIER / "space")
    gold = list(zip(sorted(space["toy"].words), sorted(space["en"].words), strict=True))
    return {"gold": gold, "p_at_1": answers.p_at_1(space, gold)}


def store_tasks(space):
    train, corpus = {"en": LABELLED}, {"toy": CORPORA["toy"][:300]}
    isogloss.fit_classifier(space, train, corpus=corpus, out="classifier.json", threads=1)
    network = {"hidden": [4], "seeds": 2, "centre": True}
    isogloss.fit_classifier(space, train, out="network.json", threads=1, **network)
    tagged = [list(zip(s.words["en"], s.tags["en"], strict=True)) for s in TOY.parallel[:100]]
    more = {"parallel": {"toy:en": PARALLEL[100:200]}, "corpus": {"toy": CORPORA["toy"][:100]}}
    isogloss.fit_tagger(space, {"en": tagged}, "toy", out="words.tagger", threads=1, **more)
    isogloss.index_documents(space, "documents.txt", "toy", out="index")
    names = "classifier.json", "network.json"
    return {name: answers.of_classifier(printed, name) for name in names} | {
        "tagger": answers.of_tagger(space, "words.tagger"),
        "index": answers.of_index(space, isogloss.load_index("index")),
    }


def store_pickles(trained):
    """One holds the space as training left it. Two hold it loaded, with what use has cached."""
    used = isogloss.load("space")
    for source, target in answers.DIRECTIONS:
        for retrieval in ("csls", "isf"):
            used.translate_all(answers.words_of(used, source), source, target, retrieval=retrieval)
        used.encode(["xyzzy", *TEST[0]], source)
    labels, texts = zip(*LABELLED, strict=True)
    found = {}
    for kind, first, second in (("space", trained, used), ("path", "space", "space")):
        classifier = DocumentClassifier(second, "en").fit(texts, labels)
        models = {
            f"holds-{kind}.pickle": DocumentVectorizer(first, "toy").fit(),
            f"encode-holds-{kind}.pickle": DocumentVectorizer(second, "toy", encode=True).fit(),
            f"classifier-holds-{kind}.pickle": classifier.set_params(language="toy"),
        }
        for name, model in models.items():
            # A pickle remembers where its path led. This one was made on another machine.
            if kind == "path":
                model._found = "space", Path("/elsewhere/space")
            with mock.patch.object(type(model), "_folder"):
                Path(name).write_bytes(pickle.dumps(model))
            found[name] = answers.of_pickle(name)
    return found


def store_review():
    with closing(Project(Path("project"), threads=1)) as project:
        project.name_languages("toy", "en")
        corpora = {code: texts[:60] for code, texts in CORPORA.items()}
        project.files.take(("toy", "en"), corpora, [], {"toy:en": PARALLEL[:40]}, "utf-8")
        table = "".join(f"{meaning}\t{word}\n" for word, meaning in DICTIONARY[::4])
        project.files.add("dictionary", "words.tsv", [table.encode("utf-16")])
        project.files.read_as("dictionary", Reading("utf-16", reversed=True))
        project.database.set(training={"dim": 7, "epochs": 3})
        project.start("train").wait()
        assert not project.job.describe()["error"]
    with answers.reviewing("project") as ask:
        words = [row["word"] for row in ask("words", order="frequent")["words"][:9]] + ["nowhere"]

        def decide(*numbers, **fields):
            seen = [ask("word", word=words[number]) for number in numbers]
            ask("decisions", [{k: each[k] for k in ("word", "revision")} | fields for each in seen])

        decide(0, state="accepted", translation="horse")
        decide(1, state="accepted", translation="ship; small boat", headword="şabo", note="Ask Zoë")
        decide(2, state="rejected", translation="cow")
        decide(3, 4, state="deferred")
        decide(5, note="Only a note")
        decide(6, state="accepted", translation="goat")
        decide(6, state="waiting")
        decide(7, state="rejected", translation="pig")
        decide(7, state="accepted", translation="hen")
        decide(9, state="accepted", translation="a word outside the text")
        decide(8, state="accepted", translation="undone")
        ask("undo", ask("status")["last_action"])
        return answers.of_review(ask, words)


def store():
    for name, side in zip(("documents.txt", "queries.txt"), zip(*TEST, strict=True), strict=True):
        Path(name).write_text("\n".join(side) + "\n", "utf-8")
    trained = store_spaces()
    found = {"gold": GOLD, "5a3b478": of_earlier_space()}
    found |= {path.name: of_space(path) for path in sorted(Path().glob("space*"))}
    found |= store_tasks(isogloss.load("space")) | store_pickles(trained)
    found["project"] = store_review()
    for lock in Path().rglob(".lock"):
        lock.unlink()
    return found


def public_interface():
    members = {
        "Space": "translate translate_all neighbours vector knows embed encode save",
        "DocumentVectorizer": "fit transform",
        "DocumentClassifier": "fit predict predict_proba",
    }
    names = [name for name in isogloss.__all__ if inspect.isfunction(getattr(isogloss, name))]
    names += [*members, *(f"{of}.{name}" for of, own in members.items() for name in own.split())]
    calls = {name: interface.parameters(name) for name in names}
    flags = {name: interface.flags(command) for name, command in interface.commands()}
    return {"names": isogloss.__all__, "calls": calls, "commands": flags}


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir()
    os.chdir(sys.argv[1])
    answers.write("answers.json", store())
    answers.write("interface.json", public_interface())
