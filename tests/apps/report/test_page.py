"""The report command, and its page in a real browser."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

from isogloss import Space, write_report
from isogloss.space.language import Language

pytest.importorskip("plotly")
pytest.importorskip("sklearn")

TAGS = "</script><script>document.title='run'</script>", "<b>bold</b>&amp;"


@pytest.fixture(scope="module")
def report(cli, planted_space, tmp_path_factory):
    """de30 and its translation are spelled as markup, and de31 as "Häuser"."""
    folder, planted = tmp_path_factory.mktemp("report"), planted_space()
    planted["de"].words[30], planted["en"].words[30] = TAGS
    planted["de"].words[31] = "häuser"
    metadata = {
        "method": TAGS[0],
        "options": {"seed": 7},
        "confidence": {"de:en": [0.0] * 4},
        "losses": {TAGS[1]: [3.0, 2.0, 1.5]},
        "held_out": {"de:en": {"words": 1234, "p_at_1": 41.25, "p_at_5": 63.0}},
    }
    languages = {code: replace(each) for code, each in planted.languages.items()}
    Space(languages, metadata, planted.lexicons).save(folder / "space")
    (folder / "test.tsv").write_text("häuser\ten31\nde32\ten32\nde33\ten33\nde34\ten0\n", "utf-8")
    test, page = f"de:en={folder / 'test.tsv'}", folder / "report.html"
    cli("report", folder / "space", "--dictionary", test, "--out", page, check=True)
    return page


@pytest.fixture(scope="module")
def page(report):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page(offline=True)
        page.faults, page.fetched = [], []
        page.on("pageerror", lambda error: page.faults.append(error))
        page.on("console", lambda line: line.type == "error" and page.faults.append(line.text))
        page.on("request", lambda request: page.fetched.append(request.url))
        page.goto(report.as_uri())
        page.wait_for_selector("#map .annotation")
        yield page


def cells(page, section):
    return [row.split("\t") for row in page.locator(f"{section} tr").all_inner_texts()[1:]]


def test_the_page_draws_its_charts_with_nothing_from_outside(page, report):
    assert (page.faults, page.fetched) == ([], [report.as_uri()])
    drawn = {
        name: page.locator(f"#{name} .point").count() for name in ("map", "curve", "frequency")
    }
    assert drawn == {"map": 120, "curve": 3, "frequency": 2}


def test_scores_errors_and_settings_are_shown(page):
    scores = cells(page, "#scores")
    assert scores[0][:3] == ["Test set, covered words", "4", "75.0"]
    assert scores[2] == ["Held out while training, de:en", "1,234", "41.2", "63.0", "–"]
    assert [row[:3] for row in cells(page, "#wrong")] == [["de34", "en34", "en0"]]
    assert cells(page, "#unlisted")[0][1].startswith("en31 50%, ")
    assert "seed=7" in page.inner_text("#made")


def test_a_search_ignores_accents_and_zooms_in(page):
    def width():
        return np.ptp(page.evaluate("document.getElementById('map').layout.xaxis.range"))

    page.fill("#search", "no such word")
    assert "Not on the map" in page.inner_text("#matches")
    whole = width()
    page.fill("#search", "Hauser")
    assert page.inner_text("#matches").startswith("häuser → en31, ")
    assert width() < whole / 2


def test_hovering_shows_a_word_and_markup_stays_text(page):
    page.fill("#search", TAGS[0])
    page.wait_for_function("() => document.querySelector('#map .annotation').textContent[0] == '<'")
    assert page.locator("#map .annotation").all_text_contents()[:2] == list(TAGS)
    page.locator("#map .trace").first.locator(".point").nth(30).hover(force=True)
    label = page.wait_for_selector("#map .hovertext").text_content()
    assert label.startswith(f"{TAGS[0]} (de, rank 31){TAGS[1]}, ")
    assert page.locator("#curve .legendtext").text_content() == TAGS[1]
    assert TAGS[0] in page.inner_text("header") and page.title() != "run"


def test_translations_lie_side_by_side_on_the_map(page):
    points = page.evaluate("JSON.parse(document.getElementById('contents').textContent).points")
    places = np.array([[point["x"], point["y"]] for point in points])
    nearest = np.linalg.norm(places[:60, None] - places[60:], axis=2).argmin(axis=1)
    assert (nearest == np.arange(60)).mean() > 0.9


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--out test.tsv", "not a report"),
        ("--out space", "is a folder"),
        ("--out new.html --from fr", "no language 'fr'"),
        ("--out new.html --from de --to de", "two different languages"),
        ("--out new.html --from en --dictionary de:en=test.tsv", "disagree"),
        ("--out new.html --dictionary en:de=test.tsv", "opposite order"),
        ("--out new.html --map-words 0", "--map-words"),
    ],
)
def test_a_mistake_gets_one_message(cli, report, monkeypatch, options, message):
    monkeypatch.chdir(report.parent)
    assert message in cli("report", "space", *options.split()).error
    assert not (report.parent / "new.html").exists()


def test_the_barest_space_gets_a_report_that_replaces_the_last(tmp_path):
    one = Language(["a"], np.ones((1, 1), np.float32))
    for target in ("x", "y"):
        write_report(Space({"w": one, "x": one, "y": one}), tmp_path / "r.html", target=target)
    assert "<title>w → y" in (tmp_path / "r.html").read_text("utf-8")
