"""Faults planted in generated text are found, each as what it is."""

from collections import Counter

import pytest
from field_files import book, write

import isogloss
from isogloss.tasks.proofread.numbers import numbers_in

CUT, ADDED, SWAPPED, COPIED, FOREIGN, BLANK, NUMBER, SLIP, RENAMED, RETERMED = range(20, 220, 20)
NAMED = range(1, 500, 20)


def commonest(lines):
    words = Counter(word for line in lines for word in line.lower().replace(".", "").split())
    return next(word for word, _ in words.most_common() if len(word) > 5)


@pytest.fixture(scope="module")
def faulty(clean):
    own, english = map(list, zip(*clean, strict=True))
    for at in [*NAMED, RENAMED]:
        name = "Simoni" if at == RENAMED else "Yohana"
        own[at], english[at] = f"{own[at][:-1]} {name}.", f"{english[at][:-1]} John."
    for at in [*range(3, 500, 20), RETERMED]:
        term = "Xel mu Bon" if at == RETERMED else "Xel mu Sell"
        own[at], english[at] = f"{own[at][:-1]} {term}.", f"{english[at][:-1]} Holy Spirit."
    for at in NAMED[:3]:
        own[at] = own[at].replace("Yohana", "Yohanna")
    own[NAMED[3]] = own[NAMED[3]].replace("Yohana", "Yọhana")
    own[CUT] = own[CUT].partition(". ")[0] + "."
    own[ADDED] += " " + own[400]
    own[SWAPPED], own[COPIED], own[FOREIGN], own[BLANK] = own[401], english[COPIED], english[9], ""
    own[NUMBER], english[NUMBER] = f"{own[NUMBER]} 4,000", f"{english[NUMBER]} Five thousand"
    own[2], english[2] = f"{own[2]} ١٢ 1 500", f"{english[2]} twelve 1,500"
    return list(zip(own, english, strict=True))


@pytest.fixture(scope="module")
def result(faulty):
    return isogloss.proofread({"toy:en": faulty})


def at(result, line):
    return [each for each in result if each.line == line + 1 and each.kind != "spelling"]


def marked(finding, side):
    return [finding.texts[side][slice(*span)] for span in finding.marks[side]]


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        (CUT, "omission"),
        (ADDED, "addition"),
        (SWAPPED, "mismatch"),
        (COPIED, "mismatch"),
        (FOREIGN, "mismatch"),
        (BLANK, "missing"),
        (NUMBER, "number"),
    ],
)
def test_a_fault_is_serious_and_of_its_own_kind(result, line, kind):
    [found] = at(result, line)
    assert (found.kind, found.place, found.is_serious) == (kind, line + 1, True)


def test_little_else_is_found_and_the_surest_come_first(result):
    assert result.lines - result.sound == 7
    assert len(result) - result.counts["spelling"] < 15  # The generated text has slips of its own.
    assert [each.score for each in result] == sorted((each.score for each in result), reverse=True)


def test_an_omission_has_the_words_that_lack_a_counterpart(result, clean):
    [found] = at(result, CUT)
    lost = clean[CUT][1].partition(". ")[2][:-1].split()
    assert abs(len(found.words) - len(lost)) <= 2
    assert found.words[-3:] == tuple(lost[-3:])
    assert marked(found, 1)[0].replace(".", "").split() == list(found.words)


def test_numbers_are_compared_by_value(result):
    [found] = result.of_kind("number")
    assert found.words == ("4,000", "Five thousand")
    assert (marked(found, 0), marked(found, 1)) == (["4,000"], ["Five thousand"])


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("1.000.000", "one million", True),
        ("2,5", "2.50", True),
        ("2.5 million", "2 500 000", True),
        ("१५३", "one hundred and fifty-three", True),
        ("007", "7", True),
        ("144,000", "One hundred forty-four thousand", True),
        ("500", "5,000", False),
        ("2018", "2019", False),
    ],
)
def test_readings_of_numbers(one, other, same):
    [first], [second] = numbers_in(one), numbers_in(other)
    assert bool(first.readings & second.readings) == same


def test_competing_spellings_are_grouped_with_their_counts(result):
    found = {each.words[0]: each for each in result.of_kind("spelling")}
    assert found["Yọhana"].words == ("Yọhana", "Yohana", "Yohanna")
    assert "“Yohanna” (3 times) competes with “Yohana” (22 times)" in found["Yohanna"].message
    assert (found["Yohanna"].place, found["Yohanna"].other_places) == (2, (22, 42))


def test_spellings_of_a_name_that_are_two_slips_apart_are_one_group(clean):
    names = [*["Yohanna"] * 12, *["Yuhana"] * 9, *["Yohana"] * 7]
    named = [
        (f"{a[:-1]} {name}.", f"{b[:-1]} John.") for (a, b), name in zip(clean, names, strict=False)
    ]
    found = isogloss.proofread({"toy:en": named + clean[28:300]}).of_kind("spelling")
    assert {each.words for each in found if "hana" in each.words[0]} == {
        ("Yuhana", "Yohanna"),
        ("Yohana", "Yohanna", "Yuhana"),
    }


def test_a_slip_is_the_first_suspect_and_rare_regular_forms_are_none(clean, toy):
    word = commonest(own for own, _ in clean)
    line = next(at for at, (own, _) in enumerate(clean) if f" {word} " in own)
    slip, pairs = word[:2] + word[3] + word[2] + word[4:], list(clean)
    pairs[line] = pairs[line][0].replace(f" {word} ", f" {slip} ", 1), pairs[line][1]
    first, *others = isogloss.proofread({"toy:en": pairs}).of_kind("spelling")
    assert (first.words[:2], first.place, marked(first, 0)) == ((slip, word), line + 1, [slip])
    counts = Counter(word for own, _ in clean for word in own.lower().replace(".", "").split())
    regular = {form for form, _ in toy.dictionary + toy.held_out if counts[form] == 1}
    assert len(regular) > 50
    assert len(regular & {each.words[0].lower() for each in others}) <= 1


def test_a_phrase_is_one_rendering_and_a_departure_is_found_unasked(result):
    [term] = [each for each in result.terms if each.term == "Holy Spirit"]
    assert (term.lines, term.departures) == (26, 1)
    assert term.renderings == (("Xel mu Sell", 25, ("Xel mu Sell",)),)
    assert [(each.kind, marked(each, 1)) for each in at(result, RETERMED)] == [
        ("term", ["Holy Spirit"])
    ]


def test_a_name_that_differs_is_found_and_its_other_spellings_are_left_to_spelling(result):
    [found] = [each for each in result.of_kind("term") if each.words[0] == "John"]
    assert (found.line, found.words[1:]) == (RENAMED + 1, ("Yohana", "Simoni"))


def test_terms_may_be_given_in_either_language_or_with_approved_renderings(faulty, caplog):
    terms = [("Holy Spirit", "Xel mu Bon"), "Yohana", "unicorn"]
    result = isogloss.proofread({"toy:en": faulty}, terms=terms)
    assert {each.term: each.departures for each in result.terms} == {"Holy Spirit": 25, "John": 1}
    assert "unicorn" in caplog.text


def test_missing_books_and_verses_are_named(clean, tmp_path):
    for side, code in enumerate(("toy", "en")):
        verses = {number: pair[side] for number, pair in enumerate(clean[:20], 1)}
        if side:
            write(tmp_path / code / "php.usfm", book("PHP", verses))
        else:
            verses |= dict.fromkeys([3, *range(10, 17)], "")
        write(tmp_path / code / "mrk.usfm", book("MRK", verses))
    found = isogloss.proofread({code: tmp_path / code for code in ("toy", "en")}).of_kind("missing")
    assert [(each.place, each.message) for each in found] == [
        ("PHP", "The toy text lacks Philippians (20 verses)."),
        ("MRK 1:10", "The toy text lacks 7 verses: MRK 1:10 to MRK 1:16."),
        ("MRK 1:3", "The toy text lacks this verse."),
    ]


def test_lines_that_slipped_are_one_finding(clean):
    uneven = [
        [text.partition(". ")[0] if at % 7 < 3 else text for text in pair]
        for at, pair in enumerate(clean)
    ]
    own, english = map(list, zip(*uneven, strict=True))
    own.insert(400, own.pop(100))
    result = isogloss.proofread({"toy": own, "en": english})
    found = result.of_kind("mismatch")
    assert "1 below" in found[0].message
    assert abs(found[0].line - 101) < 10
    assert len(found) < 20
    assert abs(result.sound - 200) < 10


def test_a_shuffled_text_has_next_to_no_sound_pair(clean):
    own, english = zip(*clean, strict=True)
    assert isogloss.proofread({"toy": own, "en": english[::-1]}).sound < 25


@pytest.mark.parametrize("lines", [1, 2, 3, 10])
def test_a_few_lines_are_too_little_to_accuse(clean, lines):
    result = isogloss.proofread({"toy:en": clean[:lines]})
    assert result.sound == lines
    assert not result.of_kind("mismatch")


def test_a_copied_line_is_serious_in_a_script_with_vowel_signs(clean):
    line = "नेपाली भाषा राम्रो छैन"
    [found] = isogloss.proofread({"toy:en": [*clean[:5], (line, line)]}).of_kind("mismatch")
    assert (found.place, found.score) == (6, 1)
