import string

import pytest

import isogloss

HOSTILE = '<img src=x onerror="document.title=1"> &amp; </p><script>document.title=2</script>'
TO_HEBREW = str.maketrans(string.ascii_lowercase, "".join(map(chr, range(0x5D0, 0x5D0 + 26))))


@pytest.fixture(scope="module")
def page(browser, toy, tmp_path_factory):
    lines = [
        (each.text("toy").lower().translate(TO_HEBREW), each.text("en")) for each in toy.parallel
    ]
    pairs = [("", HOSTILE), *lines[:300], (f"{lines[300][0]} {lines[301][0]}", lines[300][1])]
    path = tmp_path_factory.mktemp("report") / "report.html"
    isogloss.proofread({"he:en": pairs}, out=path)
    page = browser.new_page()
    page.goto(path.as_uri())
    return page


def test_markup_in_a_text_stays_text(page):
    assert page.locator("#missing p[lang=en]").inner_text() == HOSTILE
    assert page.locator("img, script").count() == 0
    assert page.title() == "Proofreading he against en"


def test_right_to_left_text_runs_so_and_has_its_words_marked(page):
    finding = page.locator("#addition article").first
    own, english = finding.locator("p[lang=he]"), finding.locator("p[lang=en]")
    directions = [each.evaluate("p => getComputedStyle(p).direction") for each in (own, english)]
    assert directions == ["rtl", "ltr"]
    marked = own.locator("mark").inner_text()
    assert own.inner_text().endswith(f"{marked}.")
    assert finding.locator(".why bdi").inner_text() == marked


def test_the_menu_leads_to_each_section_and_a_phone_needs_no_scrolling_aside(page):
    links = page.locator("nav a").evaluate_all("links => links.map(link => link.hash.slice(1))")
    assert links == page.locator("section").evaluate_all("all => all.map(each => each.id)")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
