from isogloss.apps.toy_languages import generate
from isogloss.text.tokenizer import Tokenizer


def test_the_demos_test_words_are_what_it_says_they_are():
    data = generate()
    toy, english = (set(Tokenizer()(" ".join(data.corpora[code]))) for code in ("toy", "en"))
    listed, held_out, unseen = (set(dict(p)) for p in (data.dictionary, data.held_out, data.unseen))
    assert held_out and held_out <= toy - listed
    assert unseen and unseen.isdisjoint(toy | listed)
    assert {word for _, word in data.held_out + data.unseen} <= english
    assert toy.isdisjoint(english)


def test_the_seed_decides_the_text():
    assert generate(50, seed=3) == generate(50, seed=3) != generate(50, seed=4)
