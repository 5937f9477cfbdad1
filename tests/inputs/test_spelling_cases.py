"""Ways of writing that users bring, each through the whole reading of a run."""

import pytest

import isogloss
from isogloss.core.errors import InputError
from isogloss.inputs.texts import Sources, read_inputs

ENGLISH = ["sun", "moon", "dog", "cat", "water", "fire", "tree", "house", "bread", "book"]


def lines_of(words):
    return [" ".join(words[at:] + words[:at]) + "." for at in range(6)]


def read(text, headwords, **options):
    """Return the corpus's words, the lexicon's sources and the tokeniser."""
    entries = (
        list(zip(headwords, ENGLISH, strict=False)) if isinstance(headwords, list) else headwords
    )
    corpora = {"xx": text, "en": lines_of(ENGLISH)}
    inputs = read_inputs(Sources.of(corpora, {"xx:en": entries}), options)
    sources = inputs.supervision.training[0].lexicon.sources
    return inputs.corpora["xx"].words, sources, inputs.tokenizers["xx"]


# The text's words, and then the dictionary's spellings of them.
MATCHED = {
    "compounds": ("sinh_viên máy_tính mèo", "sinh viên,máy tính,mèo"),
    "tsheg": ("བོད་པ ནག་པོ ས", "བོད་པ་,ནག་པོ་,ས།"),
    "final glottal": ("si' si kej b'e no'", "si',si,kej,b'e,no'"),
    "modifier apostrophe": ("si' si b'e no'", "siʼ,si,bʼe,noʼ"),
    "saltillo": ("si' si b'e no'", "siꞌ,si,bꞌe,noꞌ"),
    "saltillo in the text": ("siꞌ si bꞌe noꞌ", "si',si,b'e,no'"),
    "modifier in the text": ("tzʼiʼ si siʼ", "tz'i',si,si'"),
    "one glottal": ("si' si kej", "si',si,kej"),
    "okina": ("'ai ai 'ōlelo hawai'i", "ʻai,ai,ʻōlelo,hawaiʻi"),
    "both edges": ("'a' 'a a' a 'ix wa'", "'a','a,a',a,'ix,wa'"),
    "colon": ("ohkwá:ri é:so kwe", "ohkwá:ri,é:so,kwe"),
    "modifier colon": ("ohkwá:ri é:so kwe", "ohkwá꞉ri,é꞉so,kwe"),
    "length mark": ("to:n ki: ki", "toːn,kiː,ki"),
    "clicks": ("!ui |ui ||ui #ui ui", "!ui,|ui,||ui,#ui,ui"),
    "click letters": ("!ui |ui ||ui #ui ui", "ǃui,ǀui,ǁui,ǂui,ui"),
    "click letters in the text": ("ǃui ǀui ǁui ui", "!ui,|ui,||ui,ui"),
    "slashes": ("/ui //ui ui", "/ui,//ui,ui"),
    "question mark": ("ma?a ?ala pa? pa", "ma?a,?ala,pa?,pa"),
    "gershayim": ("צה\"ל ג'ירפה עץ", "צה״ל,ג׳ירפה,עץ"),
    "Persian kaf and yeh": ("کار ایران سر", "كار,ايران,سر"),
    "Arabic kaf and yeh": ("كار ايران سر", "کار,ایران,سر"),
    "alef maksura": ("ماهی چای سر", "ماهى,چاى,سر"),
    "non-joiner": ("میروم سر", "می\u200cروم,سر"),
    "cedilla": ("şase ţap om", "șase,țap,om"),
    "comma below": ("șase țap om", "şase,ţap,om"),
    "Ossetian": ("фæндаг дон", "фӕндаг,дон"),
    "Chuvash": ("çул тăван шыв", "ҫул,тӑван,шыв"),
    "palochka": ("к1уэ 1э псы", "кӏуэ,ӏэ,псы"),
    "open e": ("sεn fεn so", "sɛn,fɛn,so"),
    "stress": ("рука море чай", "рука́,мо́ре,ча́й"),
    "stress beside ќ": ("куќа вода река ноќ", "ку́ќа,во́да,ре́ка,ноќ"),
    "yo": ("еж мед дом", "ёж,мёд,дом"),
    "macrons": ("luna sol canis", "lūna,sōl,canis"),
    "niqqud": ("ספר מים עץ", "סֵפֶר,מַיִם,עֵץ"),
    "harakat": ("كتاب قلم باب", "كِتَاب,قَلَم,بَاب"),
    "harakat in the text": ("كِتَابٌ قَلَمٌ بَابٌ", "كتاب,قلم,باب"),
    "tones in the text": ("ilé ajá omi bàtà ìwé", "ile,aja,omi,bata,iwe"),
    "syllable dots": ("wasser sonne baum", "was·ser,son·ne,baum"),
    "notation": ("ka mu tali", "*ka,=mu,-tali"),
    "hyphens for tone": ("-ba =ba ba -ko ko", "-ba,=ba,ba,-ko,ko"),
    "signs for a final tone": ("ba- ba ko- ko= na=", "ba-,ba,ko-,ko=,na="),
    "raised dot": ("ni·pi wa· wa", "ni·pi,wa·,wa"),
    "digits for tone": ("ta¹ ta² nda³", "ta1,ta2,nda3"),
    "backtick": ("o`zbek tog` bog` suv", "oʻzbek,togʻ,bogʻ,suv"),
    "l with a dot": ("col·legi casa", "coŀlegi,casa"),
    "chillu": ("അവൻ അവൾ മരം", "അവന്\u200d,അവള്\u200d,മരം"),
    "Mongolian": ("ᠬᠠᠷ\u180eᠠ ᠤᠰᠤ", "ᠬᠠᠷᠠ,ᠤᠰᠤ"),
}


@pytest.mark.parametrize(("text", "dictionary"), MATCHED.values(), ids=MATCHED)
def test_each_headword_meets_its_word_as_the_text_spells_it(text, dictionary):
    written, headwords = text.split(), dictionary.split(",")
    words, sources, tokenizer = read(lines_of(written), headwords)
    assert words == sources == written
    assert [tokenizer.word(word) for word in headwords] == written
    assert tokenizer(f"({text}), {text}.") == written * 2


def test_compounds_are_joined_on_either_side_of_a_dictionary():
    corpora = {
        "vi": lines_of(["sinh_viên", "máy_tính", "mèo", "gà", "cá"]),
        "en": lines_of(ENGLISH),
    }
    found = isogloss.check(corpora, {"en:vi": [("sun", "sinh viên"), ("dog", "máy tính")]})
    assert found["dictionaries"][0]["examples"] == [["sun", "sinh_viên"], ["dog", "máy_tính"]]


@pytest.mark.parametrize("written", ["學校 貓 山", "学校 猫 山"])
def test_cedict_meets_a_text_in_either_script(tmp_path, written):
    entries = (
        "學校 学校 [xue2 xiao4] /house/\n貓 猫 [mao1] /cat/CL:隻|只[zhi1]/\n山 山 [shan1] /tree/\n"
    )
    (path := tmp_path / "cedict_ts.u8").write_text(entries, "utf-8")
    words, sources, _ = read(lines_of(written.split()), path)
    assert words == [word for word in sources if word in words] == written.split()


def test_armenian_marks_split_no_word():
    words, sources, tokenizer = read(lines_of(["ո՞վ", "արի՛", "վա՜յ"]), ["ով", "արի", "վայ"])
    assert words == sources == ["ով", "արի", "վայ"]
    assert [token[2:] for token in tokenizer.tokens("ո՞վ է")] == [(0, 3), (4, 5)]


def test_a_sign_that_is_a_letter_is_one_in_words_that_the_dictionary_lacks():
    words, _, _ = read(
        lines_of(["si'", "no'", "kan'", "kan", "!ui", "!ao", "ao"]), ["si'", "no'", "!ui"]
    )
    assert words == ["si'", "no'", "kan'", "kan", "!ui", "!ao", "ao"]


def test_a_sign_is_a_letter_only_where_the_dictionary_writes_it():
    _, _, tokenizer = read(
        lines_of(["!ui", "é:so", "si'", "no'"]), ["!ui", "é:so", "si'", "no'", "si"]
    )
    assert tokenizer("!ui! é:so: 10:30 'si' 'no' 'kej' ‘kej si’") == [
        *("!ui", "é:so", "10", "30", "si", "no'", "kej", "kej", "si'")
    ]


def test_english_quotation_marks_and_colons_stay_punctuation():
    text = [
        "He said: 'the dog' is 'a cat', not 'dogs'. \"Yes!\" 'Tis a dog, a cat, the dogs' bone."
    ]
    headwords = ["dog", "dogs", "dogs'", "goin'", "'tis", "yes!", "note:", '"cat"']
    words, sources, _ = read(text, headwords)
    assert " ".join(words) == "he said the dog is a cat not dogs yes 'tis dogs' bone"
    assert sources == ["dog", "dogs", "dogs'", "goin", "'tis", "yes", "note", "cat"]


def test_a_hyphen_that_marks_stems_or_opens_speech_is_no_letter():
    text = lines_of(["lungi", "bi", "nene", "omuntu", "mu"]) * 9 + ["-Yee, pre- and post-war"]
    words, sources, _ = read(text, ["-lungi", "-bi", "-nene", "mu-"])
    assert words[5:] == ["yee", "pre", "and", "post-war"]
    assert sources == ["lungi", "bi", "nene", "mu"]


def test_unsegmented_text_is_still_split_at_the_sign_between_its_syllables():
    words, _, _ = read(["ང་བོད་པ་ཡིན། ཁོ་ནག་པོ་རེད།"], ["བོད་པ་", "ང་"])
    assert words == ["ང", "བོད", "པ", "ཡིན", "ཁོ", "ནག", "པོ", "རེད"]


@pytest.mark.parametrize(
    ("text", "dictionary"),
    [
        ("мои рука море чай", "мой,рука́,мо́ре,ча́й"),
        ("passe cote été", "passé,coté,été"),
        ("sinir kır kız ip", "sınır,kır,kız,ip"),
        ("kir kız ip", "kır,ip"),
        ("modem cat", "modern,cat"),
    ],
)
def test_marks_and_letters_that_belong_to_the_spelling_stay(text, dictionary):
    words, sources, _ = read(lines_of(text.split()), dictionary.split(","))
    assert words == text.split()
    assert sources[0] == dictionary.split(",")[0]


def test_words_that_the_dictionary_tells_apart_are_never_merged():
    headwords = ["за́мок", "замо́к", "рука́", "мо́ре"]
    words, sources, tokenizer = read(lines_of(["замок", "рука", "море", "за́мок"]), headwords)
    assert words == ["замок", "рука", "море", "за́мок"]
    assert sources == ["за́мок", "замо́к", "рука", "море"]
    assert tokenizer("замо́к замок") == ["замо́к", "замок"]


def test_two_spellings_in_one_text_are_one_word_with_the_commoner_spelling():
    text = lines_of(["şi", "aşa", "om"]) * 2 + lines_of(["și", "așa", "om"])
    inputs = read_inputs(Sources.of({"ro": text}, parallel={"ro:en": [("și om", "a b")]}), {})
    corpus = inputs.corpora["ro"]
    assert dict(zip(corpus.words, corpus.counts.tolist(), strict=True)) == {
        "şi": 19,
        "aşa": 18,
        "om": 19,
    }
    assert corpus.spell(corpus.tokens[-2:]) == inputs.bitexts[0].sides[0].words == ["şi", "om"]


def test_marks_that_only_the_text_writes_still_tell_its_words_apart():
    written = ["ilé", "ajá", "igbá", "ìgbà", "bàtà"]
    words, sources, _ = read([*lines_of(written), "ìgbà"], ["ile", "aja", "igba", "bata"])
    assert (words, sources) == (written, ["ilé", "ajá", "ìgbà", "bàtà"])


def test_where_case_is_kept_it_is_folded_only_for_want_of_an_exact_match():
    written = ["Hund", "Essen", "essen", "Weg"]
    words, sources, _ = read(
        lines_of(written), ["hund", "Essen", "essen", "Weg", "weg"], keep_case=True
    )
    assert (words, sources) == (written, ["Hund", "Essen", "essen", "Weg", "weg"])


def test_test_words_teach_nothing():
    corpora = {"xx": lines_of(["a:b", "c"]), "en": lines_of(ENGLISH)}
    pairs = [("a:b", "sun"), ("c", "dog")]
    inputs = read_inputs(Sources.of(corpora, {"xx:en": pairs}, {"xx:en": pairs[:1]}), {})
    assert inputs.corpora["xx"].words == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("auto", "si' no' şi sa wa va"),
        ("plain", "si no şi sa wa va"),
        ("a: v=w", "si no şi sa: wa"),
        ("auto : U+0076=w", "si' no' şi sa: wa"),
    ],
)
def test_an_option_overrides_the_rule(rule, expected):
    text = lines_of(["si'", "no'", "şi", "sa:", "wa", "va", "wa"])
    words, sources, _ = read(text, ["si'", "no'", "și"], spelling={"xx": rule})
    assert words == expected.split()
    assert sources[2] == ("şi" if "auto" in rule else "și")


@pytest.mark.parametrize("spelling", [{"xx": "abc"}, {"yy": "plain"}, {"xx": "U+FFFFFF="}, "plain"])
def test_a_wrong_rule_is_refused(spelling):
    with pytest.raises(InputError, match="spelling"):
        read(["a b"], ["a"], spelling=spelling)


@pytest.mark.parametrize(("text", "dictionary"), MATCHED.values(), ids=MATCHED)
def test_the_rule_that_check_prints_can_be_given_back(text, dictionary):
    given = lines_of(text.split()), dictionary.split(",")
    rule = read(*given)[2].spelling.describe()
    assert read(*given, spelling={"xx": rule})[2].spelling.describe() == rule


@pytest.mark.parametrize("click", ["|", "||", "/", "!", "#"])
def test_a_click_in_a_dictionary_file_parts_no_alternatives(tmp_path, click):
    written = [f"{click}ui", f"dana{click}kha", "ui"]
    rows = zip(written, ["sun", "dog|cat", "fire/water"], strict=True)
    (path := tmp_path / "pairs.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in rows))
    words, sources, _ = read(lines_of(written), path)
    assert (words, sources) == (written, [written[0], *written[1:2] * 2, "ui", "ui"])
