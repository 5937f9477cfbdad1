"""`analyse` and `update --lemmas`, as they are typed."""

import json

import pytest

import isogloss

NOUNS = "horse goat barn farmer sailor island anchor captain baker bridge garden teacher pencil"
LIFT = """<lift version="0.13">{}<entry id="s"><lexical-unit><form lang="lug"><text>-s</text></form>
</lexical-unit><trait name="morph-type" value="suffix"/><sense><gloss lang="es"><text>PL</text>
</gloss></sense></entry></lift>"""
ENTRY = """<entry id="{0}"><lexical-unit><form lang="lug"><text>{0}</text></form></lexical-unit>
<sense><gloss lang="es"><text>cosa</text></gloss></sense></entry>"""


@pytest.fixture(scope="module")
def corpus(toy, tmp_path_factory):
    path = tmp_path_factory.mktemp("analyse") / "en.txt"
    path.write_text("\n".join(toy.corpora["en"][:1500]), "utf-8")
    return f"--corpus=lug={path}"


def _answers(finished):
    return [json.loads(line) for line in finished.out.splitlines()]


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        ("words.txt", "\n".join(NOUNS.split()), "utf-8"),
        ("words.txt", "\r\n".join(NOUNS.split()) + "\r\n\r\n", "utf-8-sig"),
        ("words.csv", "".join(f"{each},cosa\n" for each in NOUNS.split()), "utf-8-sig"),
        ("words.tsv", NOUNS.replace(" ", "\tcosa\n").replace("goat\tcosa", "goat\t"), "utf-8"),
        ("words.db", "".join(f"\\lx {each}\n\\gn cosa\n\n" for each in NOUNS.split()), "utf-8"),
        ("words.lift", LIFT.format("".join(map(ENTRY.format, NOUNS.split()))), "utf-8"),
    ],
    ids=["list", "notepad", "table", "unglossed", "toolbox", "lift"],
)
def test_headwords_are_a_list_or_any_dictionary(cli, corpus, tmp_path, name, content, encoding):
    (tmp_path / name).write_bytes(content.encode(encoding))
    given = "--language=lug", corpus, f"--headwords=lug={tmp_path / name}", "--json"
    goats, whales = _answers(cli("analyse", *given, stdin="Goats\nwhales\n", check=True))
    assert (goats["word"], goats["lemma"], goats["listed"]) == ("Goats", "goat", True)
    assert [each["text"] for each in goats["morphemes"]] == ["goat", "s"]
    assert goats["morphemes"][1]["gloss"] == ("PL" if name.endswith("lift") else None)
    assert (whales["lemma"], whales["listed"]) == ("whale", False)


def test_a_headword_is_spelled_as_it_was_listed(toy):
    headwords = NOUNS.title().split()
    (found,) = isogloss.analyse("goats", "en", corpus=toy.corpora["en"][:1500], headwords=headwords)
    assert (found.lemma, found.listed) == ("Goat", True)


def test_what_is_missing_or_misnamed_is_refused(cli, corpus, saved_space):
    assert "--corpus lug=PATH" in cli("analyse", "--language=lug").error
    assert "given for lug" in cli("analyse", "--language=wol", corpus, "goats").error
    assert "not both" in cli("analyse", saved_space, "--language=lug", corpus, "goats").error


def test_a_space_stores_its_morphology_and_a_decision_overrides_it(cli, toy, tmp_path):
    folder, forms = tmp_path / "space", tmp_path / "forms.csv"
    corpora = {code: lines[:1500] for code, lines in toy.corpora.items()}
    space = isogloss.train(corpora, {"toy:en": toy.dictionary}, dim=32, threads=1, out=folder)
    words = ["goats", "mice", "unheardofs"]
    found = isogloss.analyse(words, "en", space=space)
    assert [each.lemma for each in found[:2]] == ["goat", "mice"]
    assert isogloss.analyse(words, "en", space=isogloss.load(folder)) == found

    forms.write_text("form,lemma\nMice,mouse\n", "utf-8")
    cli("update", folder, f"--lemmas=en={forms}", check=True)
    goats, mice = _answers(cli("analyse", folder, "--language=en", "--json", *words[:2]))
    assert (goats["lemma"], mice["lemma"], mice["confidence"]) == ("goat", "mouse", 1)
