"""Each fault is planted in generated inputs that otherwise draw no warning."""

import pytest

import isogloss
from isogloss.apps.toy_languages import generate
from isogloss.pipeline import plan


@pytest.fixture(scope="module")
def data():
    return generate(16_000)


def warnings_of(data, toy=None, en=None, pairs=None, **settings):
    corpora = {"toy": toy or data.corpora["toy"], "en": en or data.corpora["en"]}
    return isogloss.check(corpora, {"toy:en": pairs or data.dictionary}, **settings)["warnings"]


def test_sound_inputs_draw_no_warning(data):
    assert warnings_of(data) == []


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda lines: lines[:3000], "has only 2"),
        (lambda lines: lines * 2, "in repeated lines"),
        (lambda lines: [f"<div><a href=x>{line}</a></div>" for line in lines], "div, href"),
        (lambda lines: [line.replace("o", "Ã¼") for line in lines], "garbled"),
        (lambda lines: [f"{line} a{i} b{i} c{i} d{i} e{i}" for i, line in enumerate(lines)], "out"),
        (lambda lines: [*" ".join(lines).split(), "a sentence"], "1.0 words a line"),
    ],
    ids=["small", "repeated", "markup", "garbled", "rare", "list"],
)
def test_a_fault_of_a_corpus_is_named(data, spoil, message):
    found = warnings_of(data, en=spoil(data.corpora["en"]))
    assert any(each.startswith("the en text") and message in each for each in found), found


def test_letters_that_garbled_text_also_has_are_no_fault(data):
    portuguese = [line.replace("o", "ão").replace("an", "ã") for line in data.corpora["en"]]
    assert not any("garbled" in each for each in warnings_of(data, en=portuguese))


def test_faults_between_corpora_are_named(data):
    untranslated = data.corpora["toy"][:4000] + data.corpora["en"]
    assert "of their commonest words" in " ".join(warnings_of(data, toy=untranslated))
    assert "times the size of the en" in " ".join(warnings_of(data, en=data.corpora["en"][:400]))
    assert isogloss.check(data.corpora)["warnings"][0].startswith("no dictionary has toy or en")


def test_faults_of_a_dictionary_are_named(data):
    phrases = [(word, f"the {meaning}") for word, meaning in data.dictionary] + data.dictionary[:9]
    few, mostly_phrases = warnings_of(data, pairs=phrases, method="subword")
    assert warnings_of(data, pairs=phrases) == []
    assert "only 9 pairs" in few and "mostly phrases" in mostly_phrases
    [alike] = warnings_of(data, pairs=data.dictionary + [(f"w{i}", f"w{i}") for i in range(999)])
    assert "with itself" in alike
    other = [" ".join(f"w{(i * j) % 997}" for j in range(200)) + f" {i}" for i in range(9000)]
    found = warnings_of(data, toy=other + data.corpora["toy"][:6000])
    assert any("translates only" in each and "of the toy text" in each for each in found)


def test_too_little_memory_is_named(data, monkeypatch):
    monkeypatch.setattr(plan, "machine_memory", lambda: 1e8)
    [warning] = warnings_of(data)
    assert "this machine has 0.1" in warning


def test_counts_and_coverage_each_way():
    corpora = {"de": ["a b c d e a", "a b c d e x"], "en": ["p q r s t u"] * 2}
    pairs = [("a", "p"), ("a", "q"), ("x", "r"), ("q", "b"), ("z", "z")]
    found = isogloss.check(corpora, {"de:en": pairs}, min_count=2)
    assert found["corpora"]["de"] == {
        "spelling": "plain",
        **{"sentences": 2, "tokens": 12, "types": 6, "vocabulary": 5},
        "commonest": ["a", "c", "b", "d", "e"],
    }
    [dictionary] = found["dictionaries"]
    counts = "pairs", "usable_pairs", "usable_pairs_if_reversed", "identical_pairs"
    assert [dictionary[key] for key in counts] == [5, 2, 1, 1]
    assert dictionary["examples"] == [["a", "p"], ["a", "q"]]
    assert list(dictionary["coverage"]["de"].values()) == pytest.approx([25, 20, 100 / 3])
    assert list(dictionary["coverage"]["en"].values()) == pytest.approx([60, 50, 50])


def test_the_estimate_follows_the_settings(data):
    def cost(**settings):
        return isogloss.check(data.corpora, method="subword", threads=1, **settings)["estimate"]

    usual = cost()
    assert cost(epochs=100)["seconds"] > usual["seconds"] > cost(max_n=0)["seconds"]
    assert cost(dim=2000)["memory_bytes"] > usual["memory_bytes"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"hub": "xx"}, "--hub names 'xx'"),
        ({"dim": 6}, "--dim 7 or more"),
        ({"method": "skipgram", "aligner": "nope"}, "nope"),
        ({"method": "joint-align", "gamma": 7}, "--gamma must be"),
    ],
)
def test_check_refuses_what_train_refuses(data, settings, message):
    refusals = set()
    for verb in (isogloss.check, isogloss.train):
        with pytest.raises(isogloss.InputError, match=message) as refusal:
            verb(data.corpora, {"toy:en": data.dictionary}, **settings)
        refusals.add(str(refusal.value))
    assert len(refusals) == 1


def test_an_option_without_effect_draws_a_warning_and_is_not_recorded(data, caplog):
    corpora = {code: lines[:2000] for code, lines in data.corpora.items()}
    idle = {"alpha": 0.3, "penalty": 0.1, "balance": 1.0}
    space = isogloss.train(corpora, {"toy:en": data.dictionary}, dim=14, epochs=1, **idle)
    assert all(f"--{name} has no effect" in caplog.text for name in idle)
    assert space.metadata["options"]["dim"] == 14
    assert not idle.keys() & space.metadata["options"].keys()


@pytest.fixture(scope="module")
def english(data):
    return {"en": {word: [1.0, at] for at, (_, word) in enumerate(data.dictionary)}}


@pytest.mark.parametrize("lines", [0, 400])
def test_a_pretrained_language_has_its_own_words_and_needs_no_text(data, english, lines):
    corpora = {"toy": data.corpora["toy"]} | ({"en": data.corpora["en"][:lines]} if lines else {})
    given = {"dictionaries": {"toy:en": data.dictionary}, "pretrained": english, "min_count": 1}
    found, counts = isogloss.check(corpora, **given), isogloss.stats(corpora, **given)
    [dictionary], seen = found["dictionaries"], set(" ".join(corpora["toy"]).lower().split())
    assert found["warnings"] == []
    assert dictionary["usable_pairs"] >= sum(word in seen for word, _ in data.dictionary) > 200
    assert set(map(tuple, dictionary["examples"])) < set(data.dictionary)
    assert dictionary["coverage"]["en"]["entries_in_vocabulary"] == 100
    assert counts["languages"]["en"]["entries_in_vocabulary"] == 100
    assert counts["dictionaries"]["toy:en"]["pairs_in_vocabulary"] == pytest.approx(
        100 * dictionary["usable_pairs"] / dictionary["pairs"]
    )


def test_a_dictionary_that_does_not_fit_the_pretrained_language_is_named(data, english):
    def found(pairs):
        return isogloss.check(None, {"toy:en": pairs}, pretrained=english)

    sound = found(data.dictionary)
    assert sound["warnings"] == []
    assert sound["dictionaries"][0]["usable_pairs"] == len(data.dictionary)
    [swapped] = found([pair[::-1] for pair in data.dictionary])["warnings"]
    assert "% of its en words, and 100% of its toy words" in swapped
