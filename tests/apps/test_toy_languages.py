from collections import Counter

from isogloss.apps.toy_languages import generate
from isogloss.text.tokenizer import Tokenizer


def counts(toy, code):
    return Counter(Tokenizer()(" ".join(toy.corpora[code])))


def test_the_test_words_are_what_they_are_said_to_be(toy):
    words, english = set(counts(toy, "toy")), set(counts(toy, "en"))
    listed, held_out, unseen = (set(dict(p)) for p in (toy.dictionary, toy.held_out, toy.unseen))
    paired = {word for pair in toy.parallel for word in pair.words["toy"]}
    assert held_out and held_out <= words - listed
    assert unseen and unseen.isdisjoint(words | listed | paired)
    assert {word for _, word in toy.held_out + toy.unseen} <= english
    assert words.isdisjoint(english)


def test_the_text_has_rare_forms_irregular_forms_and_slips(toy):
    gold, found = dict(toy.dictionary + toy.held_out + toy.unseen), counts(toy, "toy")
    assert sum(found[form] < 10 for form in gold) > len(gold) / 4
    assert sum(found[word] == 1 for word in found.keys() - gold.keys()) > 100
    stems = {english: form[:6] for form, english in gold.items()}
    kept = [stems[word] == stems[word + "s"] for word in stems if word + "s" in stems]
    assert 0.6 < sum(kept) / len(kept) < 0.95 and "geese" in stems


def test_links_join_translations_and_leave_out_function_words(toy):
    gold, right, crossed, unlinked = set(toy.dictionary + toy.held_out), [], 0, set()
    for pair in toy.parallel:
        words, tags = pair.words, pair.tags
        right += [(words["toy"][i], words["en"][j]) in gold for i, j in pair.links]
        assert all(tags["toy"][i] == tags["en"][j] for i, j in pair.links)
        crossed += pair.links != sorted(pair.links, key=lambda link: link[1])
        for code, places in zip(("toy", "en"), zip(*pair.links, strict=True), strict=True):
            assert Tokenizer()(pair.text(code)) == words[code]
            assert len(set(places)) == len(places)
            unlinked |= {(code, tag) for i, tag in enumerate(tags[code]) if i not in places}
    assert 0.96 < sum(right) / len(right) < 1  # The others have a slip.
    assert crossed == len(toy.parallel)
    assert unlinked == {("toy", "PART"), ("en", "DET"), ("en", "AUX"), ("en", "ADP")}


def test_some_english_words_have_two_classes(toy):
    tagged = {each for p in toy.parallel for each in zip(p.words["en"], p.tags["en"], strict=True)}
    assert {("cook", "NOUN"), ("cook", "VERB"), ("horse", "NOUN")} <= tagged
    assert ("horse", "VERB") not in tagged


def test_the_seed_decides_the_text_whatever_pairs_are_added():
    assert generate(50, seed=3) == generate(50, seed=3) != generate(50, seed=4)
    assert generate(50, parallel=5).corpora == generate(50).corpora
