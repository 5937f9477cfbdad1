"""From vectors, in every form, to a space."""

import json

import numpy as np
import pytest
from rotations import clustered, rotated, rotation

import isogloss
from isogloss.core.errors import InputError
from isogloss.core.numerics import unit
from isogloss.formats.sources import Source
from isogloss.formats.vectors.read import read_vectors
from isogloss.methods.hub import choose_hub
from isogloss.space.language import Language
from isogloss.space.subwords import SubwordTable

MEANINGS = clustered(200)
ALIGN = "align --vectors de=de.vec --vectors en=en.vec --out space"


def vectors(code):
    return [f"{code}x{i}" for i in range(200)], rotated(MEANINGS, seed=ord(code[0]))


def pairs(source="de", target="en", rows=range(50, 100)):
    return [(f"{source}x{i}", f"{target}x{i}") for i in rows]


def precision(space, source="de", target="en"):
    test = pairs(source, target, range(100, 200))
    return isogloss.evaluate_translation(space, test, source, target).p_at_1


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for code in ("de", "en"):
        isogloss.export(isogloss.Space({code: Language(*vectors(code))}), code, f"{code}.vec")
    (tmp_path / "pairs.tsv").write_text("\n".join(map("\t".join, pairs())))
    return tmp_path


def test_the_commands_align_translate_and_map_more_vectors(cli, files):
    cli(*ALIGN.split(), "--dictionary", "de:en=pairs.tsv", "--refine", 2, check=True)
    answer = cli("translate", "space", "--from", "de", "--to", "en", "dex150", "--json").out
    assert json.loads(answer)["translations"][0]["word"] == "enx150"
    info = json.loads(cli("info", "space", "--json").out)
    assert (info["method"], info["options"]["refine"], info["hub"]) == ("vecmap", 2, "en")
    cli("apply-map", "space", "--vectors", "de=de.vec", "--out", "mapped.vec", check=True)
    expected = isogloss.load("space")["de"].vectors
    np.testing.assert_allclose(read_vectors(Source.of("mapped.vec")).vectors, expected, atol=1e-5)


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("", "needs a dictionary between de and en"),
        ("--dictionary en:de=pairs.tsv", "opposite order"),
        ("--dictionary de:en=pairs.tsv --hub fr", "--hub names 'fr'"),
        ("--dictionary de:en=pairs.tsv --max-words 10", "coverage is 0%"),
        ("--dictionary de:en=pairs.tsv --steps 3", "no option --steps"),
        ("--method vecmap-identical", "is spelled alike"),
        ("--method vecmap-unsupervised --max-words 20 --patience 1", "found no alignment"),
        ("--vectors de=en.vec", "same name twice"),
    ],
)
def test_a_refusal_names_the_cause_and_saves_nothing(cli, files, more, message):
    assert message in cli(*ALIGN.split(), *more.split()).error
    assert not (files / "space").exists()


def test_every_form_of_vectors_gives_the_same_space(files):
    words, table = vectors("de")
    alone = isogloss.Space({"de": Language(words, table)})
    alone.save("alone")
    isogloss.export(alone, "de", "de.bin", "word2vec-binary")
    (files / "glove.txt").write_text((files / "de.vec").read_text().split("\n", 1)[1])
    in_memory = [alone, (words, table), dict(zip(words, table, strict=True))]
    first, *others = (
        isogloss.align({"de": form, "en": vectors("en")}, {"de:en": pairs()})
        for form in ["de.vec", "de.bin", "glove.txt", "alone", *in_memory]
    )
    assert precision(first) > 90
    for space in others:
        np.testing.assert_allclose(space["de"].vectors, first["de"].vectors, atol=1e-4)


@pytest.mark.parametrize("method", ["procrustes", "vecmap", "geomm"])
def test_unseen_words_follow_the_map_and_are_saved(method, tmp_path):
    rows, turn = clustered(97, seed=1), rotation(10).astype(np.float32)
    given = {
        code: Language(vectors(code)[0], MEANINGS @ by, subwords=(SubwordTable(rows @ by, 3, 4),))
        for code, by in (("de", turn), ("en", np.eye(10, dtype=np.float32)))
    }
    options = {"method": method, "iterative_normalization": True}
    isogloss.align(given, {"de:en": pairs()}, out=tmp_path / "space", **options)
    space = isogloss.load(tmp_path / "space")
    assert space.vector("unseen", "de") @ space.vector("unseen", "en") == pytest.approx(1, abs=1e-4)


def test_a_fasttext_model_keeps_its_ngrams(tmp_path):
    gensim = pytest.importorskip("gensim.models.fasttext")
    model = gensim.FastText(vector_size=10, min_count=1, bucket=500)
    model.build_vocab([vectors("de")[0]])
    gensim.save_facebook_model(model, str(tmp_path / "de.bin"))
    space = isogloss.align({"de": tmp_path / "de.bin", "en": vectors("en")}, {"de:en": pairs()})
    expected = isogloss.apply_map(space, model.wv["häuser"], "de")
    np.testing.assert_allclose(space.vector("häuser", "de"), expected, atol=1e-5)


def test_a_second_alignment_maps_from_the_vectors_it_was_given():
    first = isogloss.align({"de": vectors("de"), "en": vectors("en")}, {"de:en": pairs()})
    second = isogloss.align({"de": first, "en": vectors("en")}, {"de:en": pairs()})
    mapped = isogloss.apply_map(second, first["de"].vectors, "de")
    np.testing.assert_allclose(mapped, second["de"].vectors, atol=1e-6)


@pytest.mark.parametrize("method", ["procrustes", "vecmap", "geomm"])
def test_three_languages_meet_through_the_hub(method):
    given = {code: vectors(code) for code in ("de", "en", "hu")}
    dictionaries = {"de:en": pairs(), "en:hu": pairs("en", "hu")}
    space = isogloss.align(given, dictionaries, method=method)
    assert space.metadata["hub"] == "en"
    assert min(precision(space, "de", "hu"), precision(space, "hu", "en")) > 90
    if method == "procrustes":
        np.testing.assert_allclose(space["en"].vectors, unit(given["en"][1]), atol=1e-6)


def test_the_hub_is_the_language_that_links_the_others():
    assert choose_hub(["en", "de"], [("de", "en")], "vecmap") == "en"
    assert choose_hub(["de", "en"], [], "muse") == "en"
    with pytest.raises(InputError, match="between hu and de"):
        choose_hub(["de", "en", "hu"], [("de", "en"), ("hu", "en")], "vecmap", "de")


def test_excluded_words_are_not_learned_from():
    given, test = {"de": vectors("de"), "en": vectors("en")}, pairs(rows=range(90, 120))
    space = isogloss.align(given, {"de:en": pairs()}, exclude={"de:en": test})
    assert space.metadata["alignment"]["de"]["pairs"] == 40


@pytest.mark.parametrize(
    ("german", "message"),
    [
        ((vectors("de")[0], MEANINGS[:, :4]), "dimensions differ: de has 4, en has 10"),
        ((vectors("de")[0], MEANINGS * np.nan), "the de vectors: 200 vectors hold NaN"),
        ((["de1"], MEANINGS), "one string for each of the 200 rows"),
        (MEANINGS, "give a path, a space"),
    ],
)
def test_bad_vectors_are_refused(german, message):
    with pytest.raises(InputError, match=message):
        isogloss.align({"de": german, "en": vectors("en")}, {"de:en": pairs()})


def test_a_map_is_applied_only_where_it_fits(space):
    with pytest.raises(InputError, match="no map for de"):
        isogloss.apply_map(space, space["de"].vectors, "de")
    aligned = isogloss.align({"de": space, "en": space}, {"de:en": space.lexicons["de", "en"]})
    with pytest.raises(InputError, match="10 dimensions and the map 16"):
        isogloss.apply_map(aligned, MEANINGS, "de")
