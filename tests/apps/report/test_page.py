"""The report command, and its page in a real browser."""

from contextlib import suppress
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from isogloss import Space, write_report
from isogloss.space.language import Language
from isogloss.text.spelling import Spelling
from isogloss.text.tokenizer import Tokenizer

pytest.importorskip("plotly")
pytest.importorskip("sklearn")

TAGS = "</script><script>document.title='run'</script>", "<b>bold</b>&amp;"
RANGES = """id => {
    const figure = document.querySelector(`#${id}.js-plotly-plot, #${id} .js-plotly-plot`);
    return [figure.layout.xaxis.range, figure.layout.yaxis.range];
}"""


@pytest.fixture(scope="module")
def report(cli, planted_space, tmp_path_factory):
    """de30 and its translation are spelled as markup, and some later words as in real use."""
    folder, planted = tmp_path_factory.mktemp("report"), planted_space()
    planted["de"].words[30:32], planted["en"].words[30] = (TAGS[0], "häuser"), TAGS[1]
    planted["de"].words[40:46] = "handel", "hände", "hand", "geht's", "ሰው", "langes" * 9
    planted["en"].words[50:52] = "handle", "hand"
    metadata = {
        "method": TAGS[0],
        "options": {"seed": 7},
        "inputs": {"parallel": [["de", "en", 8000]], "pretrained": {"en": "some/model"}},
        "confidence": {"de:en": [0.0] * 4},
        "losses": {TAGS[1]: [3.0, 2.0, 1.5]},
        "held_out": {"de:en": {"words": 1234, "p_at_1": 41.25, "p_at_5": 63.0}},
        "hub": "en",
        "verdicts": {"de": {"summary": "It is useful.", "advice": "Add text.", "useful": True}},
    }
    rule = Tokenizer(spelling=Spelling(same=(("ሠ", "ሰ"),)))
    languages = {"de": replace(planted["de"], tokenizer=rule), "en": replace(planted["en"])}
    Space(languages, metadata, planted.lexicons).save(folder / "space")
    (folder / "test.tsv").write_text("häuser\ten31\nde20\ten20\nde1\ten2\nde34\ten0\n", "utf-8")
    test, page = f"de:en={folder / 'test.tsv'}", folder / "report.html"
    cli("report", folder / "space", "--dictionary", test, "--out", page, check=True)
    return page


def opened(browser, report, **options):
    page = browser.new_page(offline=True, **options)
    page.faults, page.fetched = [], []
    page.on("pageerror", lambda error: page.faults.append(error))
    page.on("console", lambda line: line.type == "error" and page.faults.append(line.text))
    page.on("request", lambda request: page.fetched.append(request.url))
    page.goto(report.as_uri(), timeout=180_000)  # A busy machine is slow to parse Plotly.
    page.wait_for_selector("#map .annotation")
    return page


@pytest.fixture(scope="module")
def page(browser, report):
    return opened(browser, report)


@pytest.fixture(scope="module")
def phone(browser, report):
    screen = {"width": 360, "height": 740}
    return opened(browser, report, viewport=screen, has_touch=True, is_mobile=True)


def cells(page, section):
    rows = page.locator(f"{section} tr").all_inner_texts()[1:]
    return [[" ".join(cell.split()) for cell in row.split("\t")] for row in rows]


def boxes(page, selector):
    return page.locator(selector).evaluate_all(
        "all => all.map(e => ({...e.getBoundingClientRect().toJSON(), text: e.textContent}))"
    )


def centre(box):
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def search(page, typed):
    page.fill("#search", typed)
    return page.locator("#matches dt").all_inner_texts()


def swipe(phone):
    screen = phone.context.new_cdp_session(phone)
    for kind, heights in (("Start", [420]), *(("Move", [y]) for y in (380, 320, 320)), ("End", [])):
        fingers = [{"x": 220, "y": y} for y in heights]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})


def labels(page):
    search(page, "")
    page.locator("#map").evaluate("map => map.scrollIntoView()")
    return boxes(page, "#map .annotation-text")


def test_the_page_draws_its_charts_with_nothing_from_outside(page, report):
    assert (page.faults, page.fetched) == ([], [report.as_uri()])
    drawn = {
        name: page.locator(f"#{name} .point").count() for name in ("map", "curve", "frequency")
    }
    assert drawn == {"map": 120, "curve": 3, "frequency": 2}


def test_the_first_screen_has_a_verdict_in_plain_words(phone):
    assert phone.inner_text("h1") == "German → English"
    summary, basis, advice = phone.locator("#verdict p").all_inner_texts()
    assert (summary, advice) == ("It is useful.", "Add text.")
    assert "1,234 dictionary words" in basis and "right for 41%" in basis
    assert phone.evaluate("document.querySelector('header').offsetHeight") < 400


def test_scores_inputs_and_evidence_are_shown(page):
    scores = cells(page, "#scores")
    assert scores[0][:3] == ["Test set, covered words", "3", "66.7%"]
    assert scores[2] == ["Held out, German → English", "1,234", "41.2%", "63.0%", "–"]
    assert page.inner_text("#unlisted li") == "en21 50% · similar use"
    for fact in ("seed=7", "8,000 lines of German and English", "Pretrained: some/model"):
        assert fact in page.inner_text("#made")


def test_the_errors_say_that_they_are_a_sample_with_no_word_that_was_trained_on(page):
    assert "A sample: 1 of the 1 errors on covered test words" in page.inner_text("#wrong")
    assert "None of these" in page.inner_text("#wrong")
    rows = [row[:2] for row in cells(page, "#wrong")]
    assert rows == [["de34", "en34"]]


def test_the_charts_figures_can_be_read_with_a_keyboard(page):
    for chart in ("frequency", "curve"):
        page.press(f"#{chart}-figures summary", "Enter")
    assert cells(page, "#frequency-figures")[0][:3] == ["21–35", "3", "66.7%"]
    assert page.inner_text("#curve-figures dd") == "3.000, 2.000, 1.500"


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("hand", "hand German,hand English,handel German,handle English,hände German"),
        ("hände", "hände German,handel German"),
        ("HANDL", "handle English"),
        ("Geht’s", "geht's German"),
        ("ሠው", "ሰው German"),
    ],
)
def test_a_search_has_exact_hits_first_and_follows_the_spelling_rule(page, typed, expected):
    assert search(page, typed) == expected.split(",")


def test_a_search_ignores_accents_and_zooms_in(page):
    def width():
        return np.ptp(page.evaluate("document.getElementById('map').layout.xaxis.range"))

    page.fill("#search", "no such word")
    assert "Not on the map" in page.inner_text("#words")
    whole = width()
    page.fill("#search", "Hauser")
    assert page.inner_text("#matches li").startswith("en31 50%")
    assert "Not on the map" not in page.inner_text("#words")
    assert width() < whole / 2


def test_hovering_over_a_label_shows_that_word(page):
    shown = labels(page)
    assert len(shown) > 40
    for label in shown[::3]:
        page.mouse.move(*centre(label))
        [tip] = page.locator("#map .hovertext").all_text_contents()
        assert tip.startswith(f"{label['text']} (")


def test_hovering_over_a_dot_shows_its_word_and_markup_stays_text(page):
    assert search(page, TAGS[0]) == [f"{TAGS[0]} German"]
    assert TAGS[1] in page.locator("#map .annotation").all_text_contents()
    search(page, "häuser")
    page.locator("#map .trace").first.locator(".point").nth(31).hover(force=True)
    tip = page.locator("#map .hovertext", has_text="häuser").text_content()
    assert tip.startswith("häuser (German, rank 32)en31 50%")
    assert page.locator("#curve .legendtext").text_content() == TAGS[1]
    assert TAGS[0] in page.inner_text("#made") and page.title() != "run"


@pytest.mark.parametrize("width", [390, 360])
def test_on_a_phone_nothing_is_cut_off_and_no_labels_overlap(phone, width):
    phone.set_viewport_size({"width": width, "height": 740})
    phone.wait_for_function(
        f"() => map.firstChild.querySelector('svg').clientWidth == {width - 32}"
    )
    phone.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
    for typed in ("", "langes"):
        search(phone, typed)
        assert phone.evaluate("document.documentElement.scrollWidth") == width
        texts = boxes(phone, ".js-plotly-plot text, .modebar")
        for box in texts + boxes(phone, "td, th, dd, dt, bdi"):
            assert 0 <= box["left"] <= box["right"] <= width, box
        for one, other in combinations([box for box in texts if box["width"]], 2):
            ends = ("left", "right"), ("top", "bottom")
            assert any(min(one[b], other[b]) < max(one[a], other[a]) + 1 for a, b in ends)
    assert phone.faults == []


@pytest.mark.parametrize("figure", ["map", "frequency", "curve"])
def test_a_swipe_over_a_figure_scrolls_the_page(phone, figure):
    phone.locator(f"#{figure}").evaluate("figure => figure.scrollIntoView({block: 'center'})")
    ranges = phone.evaluate(RANGES, figure)
    before = phone.evaluate("scrollY")
    swipe(phone)
    with suppress(pytest.importorskip("playwright.sync_api").TimeoutError):  # Scrolling lags.
        phone.wait_for_function(f"() => scrollY > {before + 50}", timeout=10_000)
    assert phone.evaluate("scrollY") > before + 50
    assert phone.evaluate(RANGES, figure) == ranges  # The figure itself was not dragged.


def test_a_tap_on_a_label_lists_its_translations(browser, report):
    phone = opened(browser, report, has_touch=True)
    label = next(each for each in labels(phone) if each["text"].startswith("de"))
    phone.touchscreen.tap(*centre(label))
    assert phone.inner_text("#matches dt") == f"{label['text']} German"
    assert phone.inner_text("#matches li").startswith(label["text"].replace("de", "en"))


def test_a_tap_leaves_the_map_still_and_a_finger_pans_it_when_asked(phone):
    search(phone, "no such word")
    phone.locator("#map").evaluate("map => map.scrollIntoView({block: 'center'})")
    ranges = phone.evaluate(RANGES, "map")
    for dot in boxes(phone, "#map .point")[:60:10]:
        phone.touchscreen.tap(*centre(dot))
        phone.wait_for_timeout(100)
        word = phone.inner_text("#matches dt bdi")
        tips = phone.locator("#map .hovertext").all_text_contents()
        assert all(tip.startswith(f"{word} (") for tip in tips)
    assert phone.evaluate(RANGES, "map") == ranges and phone.is_hidden("#missing")
    search(phone, "hand")
    assert phone.locator("#map .hovertext").count() == 0

    phone.locator("#map [data-title=Pan]").tap()
    phone.locator("#map").evaluate("map => map.scrollIntoView({block: 'center'})")
    ranges = phone.evaluate(RANGES, "map")
    swipe(phone)
    phone.wait_for_function(f"() => String(({RANGES})('map')) != String({ranges})")
    phone.locator("#map [data-title=Zoom]").tap()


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
