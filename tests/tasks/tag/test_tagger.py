import gc
import io
import json
import zipfile
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import pytest

import isogloss
from isogloss import InputError, Space, evaluate_tagging, fit_tagger, label_tokens, load_tagger
from isogloss.formats.tagged.schemes import rewritten
from isogloss.space.language import Language
from isogloss.store.records import signed
from isogloss.tasks.tag.text import Text
from isogloss.tasks.tag.words import Words

VERSION_1 = Path(__file__).with_name("version-1") / "names.tagger"
ITS_SPACE = Path(__file__).parents[2] / "released" / "5a3b478" / "space"


def without_markers(sentences):
    """Toy's subject marker has no English word, so nothing can carry its tag."""
    return [[pair for pair in each if pair[1] != "PART"] for each in sentences]


def test_links_carry_parts_of_speech_to_another_word_order(noise_space, annotated, taggers):
    scores = {
        code: evaluate_tagging(noise_space, {code: sentences[700:]}, tagger=taggers["pos"])
        for code, sentences in annotated["pos"].items()
    }
    assert scores["en"].accuracy > 98 and scores["en"].f1 is None
    by_tag = scores["toy"].as_dict()["tags"]
    assert min(by_tag[tag]["recall"] for tag in by_tag if tag in ("NOUN", "VERB", "ADJ")) > 90
    assert by_tag["PUNCT"]["f1"] == 100


def test_links_teach_the_words_that_go_with_unseen_names(noise_space, annotated, taggers):
    test, train = {"toy": annotated["names"]["toy"][700:]}, {"en": annotated["names"]["en"][:300]}
    assert evaluate_tagging(noise_space, test, tagger=taggers["names"]).f1 > 95
    assert evaluate_tagging(noise_space, test, train=train).f1 < 75


def test_a_dictionary_does_without_parallel_text(noise_space, annotated, lines):
    test = {"toy": without_markers(annotated["pos"]["toy"][700:])}
    given = {"train": {"en": annotated["pos"]["en"][:300]}}
    nothing = evaluate_tagging(Space(noise_space.languages), test, **given).accuracy
    listed = evaluate_tagging(noise_space, test, **given).accuracy
    given["corpus"] = {"toy": lines("pos", "toy", 300, 700)}
    assert nothing + 10 < listed < evaluate_tagging(noise_space, test, **given).accuracy - 10


def test_vectors_alone_carry_tags():
    random = np.random.default_rng(0)
    vectors = np.eye(8, dtype="f")[np.arange(90) % 3] + random.normal(0, 0.1, (90, 8)).astype("f")
    words = {code: [f"{code}{n}" for n in random.permutation(90)] for code in ("de", "en")}
    space = Space({code: Language(each, vectors) for code, each in words.items()})
    train, test = (
        {
            code: [
                [(words[code][i], "ABC"[i % 3]) for i in x] for x in random.integers(90, size=size)
            ]
        }
        for code, size in (("en", (200, 4)), ("de", (50, 4)))
    )
    assert evaluate_tagging(space, test, train=train).accuracy > 95


def test_own_sentences_teach_a_tag_that_english_lacks(noise_space, annotated):
    pos = annotated["pos"]
    train = {"toy": pos["toy"][300:320], "en": pos["en"][:300]}
    score = evaluate_tagging(noise_space, {"toy": pos["toy"][700:]}, train=train).as_dict()
    assert score["tags"]["PART"]["f1"] > 95 and score["accuracy"] > 90


@pytest.mark.parametrize("scheme", ["IOB1", "BIOES"])
def test_spans_are_written_in_the_scheme_that_was_read(noise_space, annotated, scheme):
    tokens, tags = zip(*(zip(*x, strict=True) for x in annotated["names"]["en"][:99]), strict=True)
    tags = [rewritten(each, scheme) for each in tags]
    train = [[*zip(*each, strict=True)] for each in zip(tokens, tags, strict=True)]
    tagger = fit_tagger(noise_space, {"en": train}, "en", dev={"en": train})
    assert (tagger.scheme, tagger.dev_scores) == (scheme, {"en": 100})
    assert tagger.tag(noise_space, tokens, "en") == tags


def test_labelling_streams_and_does_not_depend_on_batches(noise_space, taggers, lines, monkeypatch):
    text = ["", *lines("names", "toy", 700, 720), " "]
    whole = [*label_tokens(noise_space, taggers["names"], {"toy": text})]
    assert [(x.line, x.text) for x in whole] == [*enumerate(text, 1)]
    monkeypatch.setattr("isogloss.tasks.tag.label._CHARACTERS_PER_BATCH", 300)
    monkeypatch.setattr("isogloss.tasks.tag.tagger._TOKENS_PER_BATCH", 20)
    endless = label_tokens(noise_space, taggers["names"], {"toy": cycle(text)})
    assert [*islice(endless, len(text))] == whole


def test_a_batch_is_freed_without_the_collector(noise_space, taggers):
    def kept():
        return sum(type(each) is Words for each in gc.get_objects())

    gc.disable()
    try:
        before = kept()
        taggers["pos"].tag(noise_space, [["wa", "."]], "toy")
        assert kept() == before
    finally:
        gc.enable()


def test_a_whole_text_on_one_line_is_tagged(noise_space, taggers, lines):
    [line] = label_tokens(
        noise_space, taggers["pos"], {"toy": [" ".join(lines("pos", "toy", 500))]}
    )
    assert len(line.tags) == len(line.tokens) > 4000
    marks = [token for token, tag in zip(line.tokens, line.tags, strict=True) if tag == "PUNCT"]
    assert marks == ["."] * 500


def test_a_seed_gives_the_same_file_and_a_file_the_same_tags(noise_space, annotated, tmp_path):
    train, tokens = {"en": annotated["pos"]["en"][:40]}, [["Unseen", "wa", "3", "."]]
    fitted = [
        fit_tagger(noise_space, train, "toy", out=tmp_path / name, seed=seed, threads=1)
        for name, seed in (("a", 1), ("b", 1), ("c", 2))
    ]
    a, b, c = ((tmp_path / name).read_bytes() for name in "abc")
    assert a == b != c
    loaded = load_tagger(tmp_path / "a")
    assert loaded.tag(noise_space, tokens, "toy") == fitted[0].tag(noise_space, tokens, "toy")


def test_a_tagger_works_after_small_changes_to_its_space_only(noise_space, taggers, lines):
    def tags(noise):
        toy = noise_space["toy"]
        moved = toy.vectors + np.random.default_rng(1).normal(0, noise, toy.vectors.shape)
        space = Space(noise_space.languages | {"toy": replace(toy, vectors=moved.astype("f"))})
        return taggers["pos"].tag(space, [x.split() for x in lines("pos", "toy", 9)], "toy")

    assert tags(0.1) == tags(0)
    with pytest.raises(InputError, match="another space"):
        tags(3)


def test_a_tagger_works_after_an_update(toy, annotated, lines):
    corpora, some = {code: x[:1500] for code, x in toy.corpora.items()}, len(toy.dictionary) // 2
    before = isogloss.train(corpora, {"toy:en": toy.dictionary[:some]}, dim=66, epochs=2, threads=1)
    given = {code: lines("pos", code, 300, 700) for code in corpora}
    tagger = fit_tagger(before, {"en": annotated["pos"]["en"][:200]}, "toy", parallel=given)
    after = isogloss.update(before, {"toy:en": toy.dictionary[some:]})
    assert not np.allclose(before["toy"].vectors, after["toy"].vectors)
    test = {"toy": without_markers(annotated["pos"]["toy"][700:])}
    old, new = (evaluate_tagging(each, test, tagger=tagger).accuracy for each in (before, after))
    assert new > max(old - 2, 60)


def test_a_file_of_version_1_gives_the_tags_that_it_gave():
    space, tagger = isogloss.load(ITS_SPACE), load_tagger(VERSION_1)
    kept = json.loads(VERSION_1.with_name("answers.json").read_text("utf-8"))
    assert tagger.tag(space, kept["tokens"], "toy") == kept["tags"]
    # A feature that is numbered anew may change no tag, but it changes the scores.
    model, words = tagger.models["toy"], Words(Text.of(kept["tokens"]), space["toy"])
    scores = model.crf.scores(model.view.features(words))[:, 0]
    np.testing.assert_allclose(scores, kept["scores"], atol=2e-3)


def as_npy(array):
    np.save(stream := io.BytesIO(), array)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("member", "change"),
    [
        ("isogloss-tagger.json", {"tags": ["A", "B"]}),
        ("isogloss-tagger.json", {"scheme": None}),
        ("isogloss-tagger.json", {"models": []}),
        ("0/dense.npy", as_npy(np.zeros((3, 8), "f"))),
        ("0/keys.npy", as_npy(np.array([{}]))),
        ("0/moves.npy", b""),
    ],
    ids=range(6),
)
def test_a_damaged_file_of_version_1_is_refused(tmp_path, member, change):
    with zipfile.ZipFile(VERSION_1) as whole, zipfile.ZipFile(tmp_path / "b", "w") as changed:
        if isinstance(change, dict):
            change = json.dumps(json.loads(whole.read(member)) | change)
        for name in whole.namelist():
            changed.writestr(name, change if name == member else whole.read(name))
    with pytest.raises(InputError, match="damaged"):
        load_tagger(tmp_path / "b")


def test_a_changed_or_newer_file_is_refused(taggers, tmp_path):
    taggers["pos"].save(file := tmp_path / "a")
    saved = json.loads(file.read_bytes())
    for changed, message in (
        (saved | {"dev_scores": {"en": 1}}, "does not match its checksum"),
        (signed(saved | {"tagset": {"tags": ["A", "B"], "scheme": "plain"}}), "type or shape"),
        (saved | {"format_version": 99}, "newer isogloss"),
    ):
        file.write_text(json.dumps(changed))
        with pytest.raises(InputError, match=message):
            load_tagger(file)


def test_only_an_earlier_tagger_is_replaced(noise_space, annotated, tmp_path):
    train, file = {"en": annotated["pos"]["en"][:20]}, tmp_path / "a"
    file.write_text("Notes on an isogloss-tagger")
    with pytest.raises(InputError, match="exists and is not a tagger"):
        fit_tagger(noise_space, train, "en", out=file)
    file.write_bytes(VERSION_1.read_bytes())
    with pytest.raises(InputError, match="also an input"):
        fit_tagger(noise_space, train, "en", corpus={"en": file}, out=file)
    fit_tagger(noise_space, train, "en", out=file)
    assert load_tagger(file).languages == ["en"]


def test_span_scores_are_those_of_seqeval(noise_space, annotated, taggers):
    metrics = pytest.importorskip("seqeval.metrics")
    random, tagger = np.random.default_rng(0), taggers["names"]
    tokens = [[token for token, _ in each] for each in annotated["names"]["toy"][700:]]
    found, choices = tagger.tag(noise_space, tokens, "toy"), [*tagger.tagset.tags, "B-ORG"]
    gold = [[str(random.choice(choices)) if random.random() < 0.1 else t for t in x] for x in found]
    test = [[*zip(*each, strict=True)] for each in zip(tokens, gold, strict=True)]
    score = isogloss.evaluate_tagging(noise_space, {"toy": test}, tagger=tagger).as_dict()
    assert 30 < score["f1"] < 90
    for key in ("precision", "recall", "f1"):
        assert score[key] == pytest.approx(100 * getattr(metrics, f"{key}_score")(gold, found))


def test_a_tagger_tells_neither_the_order_of_its_text_nor_a_long_number(noise_space, annotated):
    secret = [f"zq{first}{second}" for first in "abcd" for second in "efghi"]
    corpus = {"toy": [" ".join([*secret, "0772123456"])] * 2}
    tagger = fit_tagger(noise_space, {"en": annotated["pos"]["en"][:20]}, "toy", corpus=corpus)
    words = tagger.models["toy"].view.usage.words
    found = [secret.index(word) for word in words if word in secret]
    assert sorted(found) == list(range(20)) and np.mean(np.diff(found) == 1) < 0.25
    assert "0772123456" not in words
