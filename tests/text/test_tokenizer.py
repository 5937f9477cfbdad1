import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from isogloss.core.errors import InputError
from isogloss.text.tokenizer import Tokenizer, refuse_unsegmented

TOKENIZERS = [Tokenizer(), Tokenizer(keep_case=True), Tokenizer(pretokenized=True)]
TRICKY = st.text("aİIΣσé1.,'’ʼ-_ \n\xa0\u0301\u0307\u200c\u200d\u200e\u094d\xadकﬁＡ日") | st.text()


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("“Die Häuser,” sagte er—laut!", "die häuser sagte er laut"),
        ("Ng’ombe ngʼombe ‘well-known’ dogs'", "ng'ombe ngʼombe well-known dogs"),
        ("3.5 or 1,000. End.Next", "3.5 or 1,000 end next"),
        ("हिन्दी भाषा। น้ำ ที่นี่", "हिन्दी भाषा น้ำ ที่นี่"),
        ("می\u200cخواهم کتاب\u200c", "می\u200cخواهم کتاب"),
        ("അവന്\u200d word\u200d", "അവൻ word"),
        ("İstanbul I\u0307zmir ılık", "istanbul izmir ılık"),
        ("oﬃce Ｗｏｒｄ Wör\xadter", "office word wörter"),
        ("\u200fשל\u200eום\u202c צה״ל كتـــاب", "שלום צה״ל كتاب"),
        ("ΟΔΟΣ 👩\u200d🔧 ภาษา\u200bไทย", "οδος ภาษา ไทย"),
    ],
)
def test_words_stay_whole_and_punctuation_goes(text, tokens):
    assert Tokenizer()(text) == tokens.split()


def test_options():
    assert Tokenizer(keep_case=True)("İyi Tag!") == ["İyi", "Tag"]
    assert Tokenizer(pretokenized=True)("Don’t , C++") == ["don’t", ",", "c++"]
    assert Tokenizer().word(" Ice  Cream! ") == "ice cream"
    for options in ({"segmenter": "th"}, {"segmenter": "zh", "pretokenized": True}):
        with pytest.raises(InputError):
            Tokenizer(**options)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(TRICKY, st.sampled_from(TOKENIZERS))
def test_tokens_do_not_depend_on_chunking_or_composition(text, tokenizer):
    tokens = tokenizer(text)
    assert [token for chunk in text.split() for token in tokenizer(chunk)] == tokens
    assert tokenizer(unicodedata.normalize("NFD", text)) == tokens
    assert tokenizer.word(text) == " ".join(tokens)
    assert [tokenizer.word(token) for token in tokens] == tokens


@pytest.mark.parametrize("tokenizer", TOKENIZERS)
def test_the_shortcut_for_plain_words_agrees_with_the_full_rule(tokenizer):
    for letter in map(chr, range(0x600)):
        assert tokenizer.word(f"a{letter}") == " ".join(tokenizer(f"a{letter} "))


@pytest.mark.parametrize(
    ("segmenter", "module", "text", "tokens"),
    [
        ("zh", "rjieba", "我们今天学习Python。 中文", "我们 今天 学习 python 中文"),
        ("ja", "fugashi", "私は東京の大学です。", "私 は 東京 の 大学 です"),
        ("icu", "icu4py", "ฉันชอบกินข้าวที่โรงเรียน Python", "ฉัน ชอบ กิน ข้าว ที่ โรงเรียน python"),
    ],
)
def test_segmenters(segmenter, module, text, tokens):
    pytest.importorskip(module)
    assert Tokenizer(segmenter=segmenter)(text) == tokens.split()


def test_unspaced_chinese_and_japanese_are_refused():
    for text in ("我们今天学习中文。他在北京工作。", "私は東京の大学で勉強しています。"):
        with pytest.raises(InputError, match=r"a\.txt.*--segment LANG=zh.*pip install"):
            refuse_unsegmented(text, "a.txt")
    for text in ("", "我们 今天 学习 中文 。", "The full name of the country is 中华人民共和国."):
        refuse_unsegmented(text, "a.txt")


@pytest.mark.parametrize(
    "spaced",
    [
        "ฉัน ชอบ กิน ข้าว ที่ โรงเรียน",
        "ຂ້ອຍ ມັກ ກິນ ເຂົ້າ ຢູ່ ໂຮງຮຽນ",
        "ខ្ញុំ ចូលចិត្ត ញ៉ាំ បាយ",
        "ကျွန်တော် ထမင်း စား သည်",
    ],
)
def test_thai_and_its_like_are_refused_only_where_nothing_parts_their_words(spaced):
    with pytest.raises(InputError, match=r"a\.txt.*no spaces.*--segment LANG=icu.*pip install"):
        refuse_unsegmented(spaced.replace(" ", ""), "a.txt")
    for text in (spaced, spaced.replace(" ", "\u200b")):
        refuse_unsegmented(text, "a.txt")
        assert Tokenizer()(text) == spaced.split()


def test_a_dotless_language_lowers_both_of_its_capitals():
    turkish, words = Tokenizer(dotless=True), ["Irmak", "IŞIK", "İzmir", "I\u0307zmir", "Iğdır'da"]
    lowered = ["ırmak", "ışık", "izmir", "izmir", "ığdır'da"]
    assert turkish(" ".join(words)) == turkish.words(words) == lowered
    assert [token.word for token in turkish.tokens(" ".join(words))] == lowered
    assert turkish("Irmak akar.") == ["ırmak", "akar"]


def test_tokens_know_their_line_and_their_place_as_written():
    lines = ["“Ein ﬁnaler Cafe\u0301-Tag,”", "", "sagte İbrahim/Jo."]
    tokens = list(Tokenizer().tokens("\n".join(lines)))
    assert [token.word for token in tokens] == Tokenizer()("\n".join(lines))
    written = [lines[token.line][token.start : token.end] for token in tokens]
    assert written == ["Ein", "ﬁnaler", "Cafe\u0301-Tag", "sagte", "İbrahim", "Jo"]


@given(st.sampled_from(TOKENIZERS), st.lists(TRICKY))
def test_entries_are_spelled_together_as_they_are_alone(tokenizer, entries):
    assert tokenizer.words(entries) == list(map(tokenizer.word, entries))
