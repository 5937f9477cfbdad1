"""The page in Chromium, as people use it."""

from urllib.parse import urlsplit
from xml.etree import ElementTree

import openpyxl
import pytest

from isogloss import read_dictionary
from isogloss.formats.field.interlinear.read import read_text
from isogloss.formats.sources import Source

MARKUP = "<img/src=x/onerror=alert(1)>"
PATIENCE = 240_000  # Milliseconds: a first training also compiles the kernels.


@pytest.fixture
def visit(browser):
    """Opens a tab, which must raise no error and fetch nothing from another place."""
    window, faults = browser.new_context(), []

    def open_tab(server, viewport=None):
        page = window.new_page()
        page.set_viewport_size(viewport or page.viewport_size)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: faults.append(dialog.message))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda sent: server.address in sent.url or faults.append(sent.url))
        page.goto(server.address)
        return page

    yield open_tab
    window.close()
    assert faults == []


def shows(page, selector, text):
    page.locator(selector).filter(has_text=text).first.wait_for()


def is_open(page, word):
    page.locator("#card[aria-busy=false] #word").get_by_text(word, exact=True).wait_for()
    page.locator("#choice[aria-busy=true]").wait_for(state="detached")


def saved(page, button, folder):
    with page.expect_download() as started:
        page.get_by_role("button", name=button, exact=True).click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def download(page, kind, folder):
    page.get_by_role("link", name="Export").click()
    return saved(page, f"Download .{kind}", folder)


def write_project(folder, toy):
    """A LIFT lexicon, and a folder with two books of USFM for each language, less a verse."""
    entries = (
        f'<entry id="e{number}"><lexical-unit><form lang="toy"><text>{word}</text></form>'
        f'</lexical-unit><sense><gloss lang="en"><text>{meaning}</text></gloss></sense></entry>'
        for number, (word, meaning) in enumerate(toy.dictionary)
    )
    (folder / "toy.lift").write_text(f'<lift version="0.13">{"".join(entries)}</lift>')
    for code in ("toy", "en"):
        (folder / code).mkdir()
        for book, pairs in (("MAT", toy.parallel[:150]), ("MRK", toy.parallel[150:300])):
            verses = (f"\\v {number} {pair.text(code)}\n" for number, pair in enumerate(pairs, 1))
            verses = (v for at, v in enumerate(verses, 1) if (code, book, at) != ("toy", "MAT", 7))
            (folder / code / f"{book}.usfm").write_text(f"\\id {book}\n\\c 1\n{''.join(verses)}")


def test_nothing_typed_is_lost_to_another_tab_a_failure_or_a_restart(serve, visit, garden):
    server = serve(garden)
    page, other = visit(server), visit(server)
    is_open(page, "pferd")
    is_open(other, "pferd")
    other.locator("#decision .primary").dblclick(delay=60)
    is_open(other, "bäume")
    shows(other, "#states", "Accepted 1")

    page.get_by_label("Senses").fill("steed")
    page.get_by_label("Tick garten").check()
    page.locator("#note").fill("ask Awa")
    page.keyboard.press("Enter")
    shows(page, "#failure", "changed in another tab")
    shows(page, "#unsaved", "horse")
    assert page.locator("#undo").is_disabled()
    page.select_option("#order", "frequent")
    page.get_by_role("button", name="All", exact=True).click()
    page.get_by_label("Tick garten").check()
    page.reload()
    is_open(page, "pferd")
    kept = [page.input_value(f"#{name}") for name in ("translation", "note", "order")]
    assert kept == ["steed", "ask Awa", "frequent"] and page.is_checked(
        "[aria-label='Tick garten']"
    )

    other.get_by_role("button", name="Undo accepting").click()
    is_open(other, "pferd")
    other.get_by_role("button", name="Redo accepting").click()
    shows(other, "#word-state", "Accepted")

    server.kill()
    server.wait()
    page.keyboard.press("a")
    shows(page, "#failure", "was not done")
    again = serve(garden, "--port", urlsplit(server.address).port)
    shows(other, "#trouble", "Each start has a new one")
    page.close()
    page = visit(again)
    is_open(page, "bäume")
    page.click("#states [value=accepted]")
    is_open(page, "pferd")
    page.keyboard.press("a")
    shows(page, "#toast", "steed")
    shows(page, "#words", "ask Awa")


def test_a_file_in_an_old_encoding_waits_until_its_letters_are_chosen(serve, visit, tmp_path):
    (path := tmp_path / "words.csv").write_bytes("собака,dog\nвода,water\n".encode("cp1251"))
    page = visit(serve())
    page.get_by_role("textbox", name="Your language").fill("ru")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose files").click()
    chooser.value.set_files(path)
    shows(page, "#files li.unused .notice", "which letters look right")
    page.get_by_label("Which of these is spelled right?").select_option(label="собака,dog")
    shows(page, "#files p", "2 pairs will be used")
    assert "вода" in page.inner_text("#files")


def test_from_files_to_a_lexicon_a_glossed_text_and_a_proofreading_list(
    serve, visit, toy, tmp_path
):
    write_project(tmp_path, toy)
    page = visit(serve())
    page.get_by_role("textbox", name="Your language").fill("toy")
    for button, chosen, said in (
        ("Choose files", tmp_path / "toy.lift", "A dictionary of toy and English"),
        ("Choose a folder", tmp_path / "toy", "toy text with no translation. 299 verses"),
        ("Choose files", sorted((tmp_path / "en").iterdir()), "The English side"),
    ):
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name=button).click()
        chooser.value.set_files(chosen)
        shows(page, "#files p", said)
    page.get_by_role("button", name="Check the files").click()
    page.locator("#reading").wait_for(timeout=PATIENCE)
    read = page.inner_text("#reading")
    assert "299 pairs" in read and toy.parallel[0].text("en") in read
    page.get_by_role("button", name="Train").click()
    page.locator("#steps progress").first.wait_for()
    page.locator("#verdict").wait_for(timeout=PATIENCE)
    verdict = page.inner_text("#verdict")
    assert " into English" in verdict and "among the first five" in verdict
    assert "--" not in verdict
    page.get_by_role("button", name="Review the words").click()
    page.locator("#card[aria-busy=false]").wait_for()

    word, sense = page.inner_text("#word"), page.input_value("#translation")
    forms = page.locator("#forms bdi").all_inner_texts()
    assert page.locator("#examples mark").first.inner_text().lower() in forms
    book, verse = page.locator("#examples cite").first.inner_text().split(" 1:")
    assert set(forms) & set(toy.parallel[150 * (book == "MRK") + int(verse) - 1].words["toy"])
    page.keyboard.press("a")
    shows(page, "#toast", "Saved")

    for kind in ("lift", "sfm", "xlsx"):
        path = download(page, kind, tmp_path)
        assert read_dictionary(path, ("toy", "en")) == [(word, sense)]
    assert len(ElementTree.parse(path.with_suffix(".lift")).findall("entry")) == 1

    page.get_by_role("link", name="Texts").click()
    shows(page, "#interlinear cite", "MAT 1:1")
    page.keyboard.press("e")
    page.keyboard.insert_text("one-two-three-four-five")
    page.keyboard.press("Enter")
    shows(page, "#failure", "as many parts")
    page.locator("#editor[aria-busy=false]").wait_for()
    page.fill("#morphemes", "")
    page.fill("#gloss", "mine")
    page.keyboard.press("Enter")
    shows(page, "#interlinear .approved", "mine")
    page.locator("#editor[aria-busy=false]").wait_for()
    page.keyboard.press("a")
    page.locator("#interlinear .approved").nth(1).wait_for()
    [first, *_] = read_text(Source.of(saved(page, "Download", tmp_path)), ("toy", "en"))[1]
    assert [bool(each.approved) for each in first.words[:3]] == [True, True, False]
    assert (first.words[0].parse.gloss, first.translation) == ("mine", toy.parallel[0].text("en"))

    page.get_by_role("link", name="Proofread").click()
    page.get_by_role("button", name="Proofread").click()
    page.get_by_role("button", name="Missing 1").click(timeout=PATIENCE)
    shows(page, "#finding-kinds [aria-pressed=true]", "Missing")
    shows(page, "#findings", toy.parallel[6].text("en"))
    assert "MAT 1:7" in saved(page, "Download .html", tmp_path).read_text("utf-8")
    page.keyboard.press("d")
    shows(page, "#finding-kinds", "Dismissed 1")
    assert "MAT 1:7" not in saved(page, "Download .html", tmp_path).read_text("utf-8")


def test_reviewing_by_keyboard_in_two_tabs_and_on_a_phone(serve, visit, garden):
    server = serve(garden, "--parallel", "de=de.txt", "--parallel", "en=en.txt")
    page = visit(server)
    page.locator("#card").wait_for(timeout=PATIENCE)
    phone = visit(server, viewport={"width": 360, "height": 700})
    is_open(phone, "Pferd")

    def press(*keys, then):
        """A key that starts with an apostrophe is text to type."""
        for key in keys:
            if key.startswith("'"):
                page.keyboard.insert_text(key[1:])
            else:
                page.keyboard.press(key)
        is_open(page, then)

    is_open(page, "Pferd")
    press("n", "'<i>ask</i>", "Enter", "e", "'horse; steed", "Enter", then="Bäume")
    press("r", then="Garten")
    press("u", then="Bäume")
    page.focus("#order")  # A letter is a command there too.
    press("l", then="Garten")
    # The key in the place of J, on a Russian keyboard.
    page.dispatch_event("body", "keydown", {"key": "о", "code": "KeyJ"})
    is_open(page, "كتاب")
    page.dispatch_event("body", "keydown", {"key": "a", "code": "KeyA", "repeat": True})
    directions = "lines => lines.map(line => getComputedStyle(line).direction)"
    assert page.locator("#examples p").evaluate_all(directions) == ["rtl", "ltr"]
    press("e", "'books", "Escape", "x", "j", then=MARKUP)
    press("x", "Shift+A", then=MARKUP)
    shows(page, "#confirm", "books")
    press("Enter", then="kindergarten")

    phone.get_by_role("button", name="Reject").click()  # It still shows the first word.
    shows(phone, "#failure", "changed in another tab")
    shows(phone, "#word-state", "Accepted")
    assert list(openpyxl.load_workbook(download(page, "xlsx", garden.parent)).active.values) == [
        ("de", "en", "note", "forms"),
        ("Pferd", "horse", "<i>ask</i>", "Pferde"),
        ("Pferd", "steed", "<i>ask</i>", "Pferde"),
        ("كتاب", "books", None, None),
        (MARKUP, "=1+1", None, None),
    ]
    phone.get_by_role("button", name="Move out Pferde").click()
    shows(phone, "#undo", "moving out")
    is_open(phone, "Pferd")
    phone.wait_for_timeout(350)  # A second tap is ignored for so long.
    phone.get_by_label("Another card").fill("Pferde")
    phone.get_by_role("button", name="Join").click()
    shows(phone, "#forms", "Pferde")

    def is_sound():
        """Nothing is wider than the phone, and every control has a name."""
        for selector, fault in (
            ("html, main, #desk", "e.scrollWidth > e.clientWidth"),
            ("input, select, textarea, button", "!(e.ariaLabel || e.labels.length || e.innerText)"),
        ):
            faulty = f"all => all.filter(e => {fault}).map(e => e.outerHTML)"
            assert phone.locator(selector).filter(visible=True).evaluate_all(faulty) == []
        assert phone.locator("main b b, main i, main img, .sentences b").count() == 0

    is_sound()
    phone.get_by_role("link", name="See all").click()
    phone.get_by_role("button", name="steed 2").click()
    shows(phone, "#concordance-title", "with steed")
    assert phone.locator("#concordance p").first.inner_text() == "Der Pferd sieht <b>Bäume</b>"
    is_sound()
    phone.get_by_role("link", name="Texts").click()
    phone.get_by_text("Paste or open").click()
    phone.get_by_label("A sentence or verse").fill("كتاب Garten")
    phone.reload()
    phone.get_by_role("button", name="Gloss", exact=True).click()
    shows(phone, "#text-place", "of 1 sentence")
    shows(phone, "#editing", "كتاب")
    phone.keyboard.press("ArrowLeft")  # Which is forwards here.
    shows(phone, "#editing", "Garten")
    shows(phone, "#interlinear [aria-current]", "garden?")
    is_sound()
    phone.get_by_role("link", name="Project").click()
    shows(phone, "#files", "sentences.jsonl")
    is_sound()
