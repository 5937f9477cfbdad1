"""`search` and `mine`, on sentences in the words of a planted space."""

import json
import shlex
import shutil
import zlib
from pathlib import Path

import numpy as np
import pytest
from topics import sentences, write_table

import isogloss
from isogloss import InputError
from isogloss.formats.parallel.read import read_parallel
from isogloss.formats.sources import Source
from isogloss.store.records import signed
from isogloss.tasks.search.clues import PAIR_CLUES
from isogloss.tasks.search.fitted import FILE, KINDS, NAMES

RELEASED = Path(__file__).parents[1] / "released"
DE, EN = (sentences(code, 300) for code in ("de", "en"))


@pytest.fixture(scope="module")
def space(planted_space):
    return planted_space(words=2000, dim=256, noise=0.7)


@pytest.fixture
def run(cli, space, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    space.save("space")
    Path("en.txt").write_text("\n".join(["", *EN[:50]]))
    Path("de.txt").write_text("\n".join(DE[30:80]))
    return lambda line, **more: cli(*shlex.split(line), **more)


def test_comparing_words_finds_translations_that_the_cosine_misses(planted_space):
    noisy, pairs = planted_space(words=2000, dim=128, noise=1.5), list(zip(DE, EN, strict=True))
    cosine, words = (
        isogloss.evaluate_retrieval(noisy, pairs[:100], "de", "en", documents=EN, vectors_only=only)
        for only in (True, False)
    )
    assert 20 < cosine.p_at_1 < words.p_at_1 - 10
    assert (words.documents, len(words.ranks)) == (300, 100)


def test_one_word_finds_the_long_document_that_has_it(space):
    documents = [*EN[:60], " ".join([*EN[60:64], "en1999"]), "en5 en6"]
    assert isogloss.search(space, "de1999", documents, "de", "en")[0][0].line == 61


def test_a_result_does_not_depend_on_the_other_queries(space):
    index = isogloss.index_documents(space, EN, "en")
    together = isogloss.search(space, [DE[0], "?!", DE[1]], index, "de", "en")
    [alone] = isogloss.search(space, DE[1], index, "de", "en")
    assert [len(each) for each in together] == [5, 0, 5]
    assert [each.line for each in together[2]] == [each.line for each in alone]
    assert [each.score for each in together[2]] == pytest.approx(
        [each.score for each in alone], abs=1e-3
    )


@pytest.mark.parametrize("k", [1, 7, 280, 1000])
def test_the_scan_agrees_with_a_plain_product(space, k):
    index, queries = isogloss.index_documents(space, ["?", *EN], "en"), space.encode(DE[:9], "de")
    rows, cosines = index.nearest(queries, k)
    exact = queries @ space.encode(EN, "en").T
    np.testing.assert_allclose(cosines, -np.sort(-exact)[:, :k], atol=0.02)
    np.testing.assert_allclose(cosines, np.take_along_axis(exact, rows - 1, axis=1), atol=0.02)


def test_search_prints_an_object_for_each_query_in_order(run):
    line = "search space --from de --to en --documents en.txt -k 2"
    printed = run(f"{line} --json", stdin=f"{DE[3]}\n\nqqq zzz\n{DE[0]}\n").out
    first, empty, unread, last = map(json.loads, printed.splitlines())
    assert first["query"] == DE[3] and len(first["matches"]) == 2
    assert first["matches"][0] | {"score": 0} == {"line": 5, "text": EN[3], "score": 0}
    assert (empty["matches"], unread["matches"], last["matches"][0]["line"]) == ([], [], 2)
    assert run(f"{line} '{DE[3]}'").out.splitlines()[1].endswith(f"  5: {EN[3]}")


def test_documents_may_be_a_table_or_a_folder(space, tmp_path):
    table = write_table(tmp_path / "en.tsv", [("id", "text"), *enumerate(EN[:9])])
    assert isogloss.search(space, DE[4], table, "de", "en")[0][0][:2] == (6, EN[4])
    (folder := tmp_path / "en").mkdir()
    for number, text in enumerate(EN[:9]):
        (folder / f"{number}.txt").write_text(text)
    assert isogloss.search(space, DE[4], folder, "de", "en")[0][0].file == str(folder / "4.txt")


def test_an_index_is_reused_until_its_documents_or_space_change(run, planted_space):
    line = f"search space --from de --to en --index kept --json '{DE[3]}'"
    made = run(f"{line} --documents en.txt")
    again = run(f"{line} --documents en.txt")
    assert "Saved the index" in made.err and "Saved" not in again.err
    assert made.out == again.out == run(line).out
    Path("en.txt").write_text("\n".join(EN[:9]))
    assert json.loads(run(f"{line} --documents en.txt").out)["matches"][0]["line"] == 4
    assert "holds documents in en" in run("search space --from en --to de --index kept x").error
    planted_space(words=2000, dim=256, seed=1).save("space")
    assert "another space" in run(line).error


def test_a_changed_byte_in_any_file_of_an_index_is_noticed(run):
    line = f"search space --from de --to en --index kept '{DE[3]}'"
    right = run(f"{line} --documents en.txt").out
    files = [Path("kept/index.json"), *Path("kept").glob("data-*/*")]
    assert len(files) == 7
    for file in files:
        whole = file.read_bytes()
        file.write_bytes(damaged := whole[:-3] + bytes([whole[-3] ^ 1]) + whole[-2:])
        assert "kept is damaged" in run(line).error
        file.write_bytes(whole)
    file.write_bytes(damaged)
    mended = run(f"{line} --documents en.txt")
    assert "Building it anew" in mended.err and mended.out == right == run(line).out


def stored_bytes(folder):
    return b"".join(file.read_bytes() for file in folder.rglob("*") if file.is_file())


def test_an_index_does_not_say_where_its_documents_were(space, tmp_path):
    (folder := tmp_path / "private" / "2024").mkdir(parents=True)
    for number, text in enumerate(EN[:9]):
        (folder / f"{number}.txt").write_text(text)
    for documents in (folder / "4.txt", folder.parent, folder.parent):  # The last is reused.
        index = isogloss.index_documents(space, documents, "en", out=tmp_path / "kept")
        assert b"private" not in stored_bytes(tmp_path / "kept")
    assert isogloss.search(space, DE[4], index, "de", "en")[0][0].file == str(folder / "4.txt")
    alone = isogloss.load_index(tmp_path / "kept")
    assert Path(isogloss.search(space, DE[4], alone, "de", "en")[0][0].file) == Path("2024/4.txt")


@pytest.mark.parametrize("folder", ["/home/private/", "C:\\Users\\private\\"])
def test_an_index_of_format_1_loses_its_paths_when_it_is_saved_again(tmp_path, folder):
    old = shutil.copytree(RELEASED / "stored-in-5a3b478/index-1", tmp_path / "old")
    manifest = json.loads((old / "index.json").read_bytes())
    names = [f"text{number}.txt" for number in range(len(isogloss.load_index(old)))]
    listing = old / "data-1" / f"{manifest['parts']['files'][0]}.json"
    listing.write_text(json.dumps([folder + name for name in names]))
    manifest["checksums"][listing.name] = zlib.crc32(listing.read_bytes())
    manifest["name"] = folder
    (old / "index.json").write_text(json.dumps(signed(manifest)))
    opened = isogloss.load_index(old)
    assert "private" in opened.documents.file(0)
    opened.save(tmp_path / "new")
    assert b"private" not in stored_bytes(tmp_path / "new")
    assert isogloss.load_index(tmp_path / "new").documents.files == names


def test_the_fitted_file_has_a_value_for_each_name_and_no_other():
    wanted = NAMES._asdict() | dict.fromkeys(KINDS, PAIR_CLUES)
    assert {k: tuple(values) for k, values in json.loads(FILE.read_bytes()).items()} == wanted


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("search space --from de --to en x", "give --documents"),
        ("search space --from fr --to en --documents en.txt x", "no language 'fr'"),
        ("search space --from de --to en --documents en.txt --index space x", "not a saved index"),
        ("search space --from de --to en --documents . --index . x", "is also an input"),
        ("search space --from de --to en --documents en.txt --index de.txt x", "is a file"),
        ("search space --from de --to en --index nothing x", "is not a saved index"),
        ("search space --from de --to en --documents other.txt x", "not seem to be in en"),
        ("mine space --documents de=de.txt", "two languages"),
        ("mine space --documents de=de.txt --documents en=en.txt --out en.txt", "also an input"),
        ("mine space --documents de=de.txt --documents en=en.txt --out other.txt", "exists"),
        ("mine space --documents de=de.txt --documents en=en.txt --min-score 50", "from 0 to 1"),
        ("evaluate retrieval --sentences de:en=en.txt", "exactly one of"),
    ],
)
def test_refusals(run, line, message):
    Path("other.txt").write_text("ሰላም ለዓለም\n", "utf-8")
    assert message in run(line).error


def test_mining_finds_the_pairs_and_leaves_the_rest(space):
    pairs = isogloss.mine(space, {"de": DE[:200], "en": EN[100:]})
    right = sum(de == en + 100 for de, en in (each.lines for each in pairs))
    assert right >= 95 and len(pairs) - right <= 8
    assert [each.score for each in pairs] == sorted((each.score for each in pairs), reverse=True)
    assert len(isogloss.mine(space, {"de": DE[:150], "en": EN[150:]})) <= 3


def test_lines_that_only_share_three_words_are_no_translations(space):
    words = {code: [f"{code}{word}" for word in range(1900, 1960)] for code in ("de", "en")}
    de, en = (
        [" ".join([*words[code][3 * n : 3 * n + 3], lines[n]]) for n in range(20)]
        for code, lines in (("de", DE[200:]), ("en", EN[250:]))
    )
    found = isogloss.mine(space, {"de": de + DE[:60], "en": en + EN[60:120]}, min_score=0)
    assert sum(each.lines[0] == each.lines[1] <= 20 for each in found) >= 15
    assert sum(each.score for each in found) < 2


@pytest.mark.parametrize("whole", [0, 60])
def test_a_sentence_that_has_lost_a_half_is_no_translation(space, whole):
    de, en = ([" ".join(lines[n : n + 2]) for n in range(0, 180, 2)] for lines in (DE, EN))
    cut = [" ".join(words[: len(words) // 2]) for words in map(str.split, en[:30])]
    found = isogloss.mine(space, {"de": de[: 30 + whole], "en": cut + en[30 : 30 + whole]})
    assert sorted(each.lines[0] for each in found) == [*range(31, 31 + whole)]


def test_a_repeated_line_is_no_rival_of_itself_and_a_copy_is_no_translation(space):
    pairs = isogloss.mine(space, {"de": [*DE[:20], DE[0], EN[25]], "en": [*EN[:26], EN[0]]})
    assert sorted(each.lines for each in pairs) == [(n, n) for n in range(1, 21)]


@pytest.mark.parametrize("name", ["mined.tsv", "mined.csv", "mined.xlsx", None])
def test_mined_pairs_are_read_back_as_parallel_text(run, name):
    line = "mine space --documents en=en.txt --documents de=de.txt"
    found = list(map(json.loads, run(f"{line} --json").out.splitlines()))
    assert {"lines": [32, 1], "texts": [EN[30], DE[30]], "score": 0} in [
        e | {"score": 0} for e in found
    ]
    if name:
        run(f"{line} --out {name}", check=True)
    else:
        Path(name := "printed.tsv").write_text(run(line).out)
    assert list(read_parallel(Source.of(name), ("de", "en"))) == [
        tuple(e["texts"][::-1]) for e in found
    ]


def test_retrieval_is_scored_and_compared(run, planted_space):
    write_table(Path("test.tsv"), [*zip(DE[:39], EN, strict=False), (DE[39], EN[299])])
    test = "--sentences de:en=test.tsv --documents en.txt --json"
    scores = json.loads(run(f"evaluate retrieval space {test}").out)
    assert (scores["p_at_1"], scores["queries"], scores["documents"]) == (97.5, 40, 51)
    planted_space(words=2000, dim=32, noise=3).save("noisy")
    [found] = json.loads(run(f"compare noisy space {test} --samples 100").out)["differences"]
    assert found["p"] < 0.01


def test_k_below_one_is_refused(space):
    with pytest.raises(InputError, match="k must be"):
        isogloss.search(space, DE[0], EN, "de", "en", 0)


def test_documents_in_another_language_are_refused(space):
    with pytest.raises(InputError, match="does not seem to be in en"):
        isogloss.search(space, DE[0], [f"{line} en1" for line in DE], "de", "en")
    with pytest.raises(InputError, match="does not seem to be in de"):
        isogloss.mine(space, {"de": [f"{line} de1" for line in EN], "en": EN})


def test_a_query_in_another_language_has_no_matches(space):
    foreign, own = isogloss.search(space, [EN[0], DE[1]], EN, "de", "en")
    assert foreign == [] and own[0].line == 2


def test_a_foreign_line_is_not_mined(space):
    half_translated = " ".join([*DE[50].split()[:4], *EN[50].split()[4:], *EN[51].split()])
    piles = {"de": [*DE[:20], half_translated], "en": [*EN[:20], f"{EN[50]} {EN[51]}"]}
    found = isogloss.mine(space, piles, min_score=0)
    assert sorted(each.lines for each in found) == [(line, line) for line in range(1, 21)]


def test_mining_reads_a_long_line_to_its_end(space, caplog):
    def long(lines, ending):
        return " ".join([*lines[100:115], *lines[ending : ending + 15]])

    piles = {
        "de": [*DE[:30], long(DE, 130), " ".join(DE[200:])],
        "en": [*EN[:30], long(EN, 130), " ".join(EN[200:])],
    }
    scores = {each.lines: each.score for each in isogloss.mine(space, piles)}
    assert scores[31, 31] > 0.9 and (32, 32) not in scores
    assert "left out 1 lines of over 500 words" in caplog.text
    piles["de"][30] = long(DE, 160)  # It differs only after its first 140 words.
    changed = {each.lines: each.score for each in isogloss.mine(space, piles)}
    assert 1 - changed.get((31, 31), 0) > 100 * (1 - scores[31, 31])
