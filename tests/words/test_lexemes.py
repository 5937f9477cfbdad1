"""What the forms of a word tell each other, and what a dictionary's habits say of a word."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy.sparse import csr_array

from isogloss.morphology.model import Tie
from isogloss.space.language import Language
from isogloss.text.lexicon import Lexicon
from isogloss.words.blocks import Widths
from isogloss.words.evidence import Evidence, LinkCounts
from isogloss.words.features import Describer
from isogloss.words.habits import Habits
from isogloss.words.lexemes import Lemmas, Lexemes

LEMMAS = {"basoma": "kusoma", "tusoma": "kusoma", "reads": "read", "reading": "read"}


def language(words, dim=7):
    vectors = np.random.default_rng(len(words)).standard_normal((len(words), dim), np.float32)
    return Language(words, vectors, counts=np.full(len(words), 9))


def lexemes(own, given=None):
    def ties(words):
        return [Tie(LEMMAS.get(word, word), 1.0) for word in words]

    return Lexemes(own, Lemmas.of(SimpleNamespace(ties=ties), ties(own.words)), given or {})


def describe(word, entries, links):
    """Return the features of each candidate. The vectors know nothing."""
    source = language(["kusoma", "basoma", "nyumba"])
    target = language([*(f"w{at}" for at in range(500)), "read", "reads", "reading"])
    uses = np.full(1, 4.0)
    linked = LinkCounts(links[:1], links[1:], csr_array([[4.0]]), uses, uses)
    evidence = Evidence.gather(Lexicon.of(entries), linked, target)
    usage, crowding = (source.vectors[:, :2], target.vectors[:, :2]), np.arange(503.0)
    both = lexemes(source), lexemes(target)
    describer = Describer(source, target, usage, crowding, Widths(2, 2, 1, 1, 1), evidence, both)
    found = describer.candidates([word])
    names = list(found.features)
    rows = zip(found.rows[0], found.stacked(names)[0], strict=True)
    return {target.words[row]: dict(zip(names, values, strict=True)) for row, values in rows}


@pytest.mark.parametrize("word", ["kusoma", "tusoma"], ids=["seen", "unseen"])
def test_the_link_of_another_form_proposes_its_partner_and_that_ones_lemma(word):
    found = describe(word, [], ["basoma", "reading"])
    assert found["reading"]["forms link share"] > 0.9 > found["read"]["forms link share"]
    assert found["read"]["pooled link share"] == found["reading"]["pooled link share"] > 0.9
    assert (found["read"]["not lemma"], found["reading"]["not lemma"]) == (0, 1)
    assert "read" not in describe("nyumba", [], ["basoma", "reading"])


def test_an_entry_counts_for_the_other_forms_but_not_for_its_own_word():
    given = [("kusoma", "read")], ["kusoma", "reads"]
    found = describe("basoma", *given)
    assert [found[each]["forms entry"] for each in ("read", "reads")] == [1, 0]
    assert found["reads"]["forms lexeme entry"] == 1
    own = describe("kusoma", *given)["read"]
    assert own["forms entry"] == own["lexeme entries"] == 0


def test_a_stated_lemma_outranks_the_stored_one():
    numbers = lexemes(language(["go", "went", "reads", "read"]), {"went": "go"}).numbers
    assert numbers.tolist() == [0, 0, 1, 1]


def test_a_dictionarys_habits_carry_over_to_words_that_it_lacks():
    random = np.random.default_rng(0)
    stems = sorted({"".join(random.choice(list("bdgaeiou"), 6)) for _ in range(200)})
    target = language([prefix + stem for stem in stems for prefix in ("oku", "aba", "ze")])
    meanings = random.standard_normal((len(target.words), 3))
    listed = [stem for stem in stems[1:] if meanings[target.index["oku" + stem], 0] > 0]
    entries = [(stem + "ing", "oku" + stem) for stem in listed]
    entries += [(stem + "ers", "aba" + stem) for stem in listed[::2]]
    evidence = Evidence.gather(Lexicon.of(entries), LinkCounts.none(), target)
    habits = Habits(evidence, target, [meanings])

    found = habits.describe(["xing", "xers"], np.array([[0, 1, 2]] * 2))
    assert found["listed start"][0].argsort().tolist() == [2, 1, 0]
    assert found["end and start agree"].argmax(axis=1).tolist() == [0, 1]
    everything = habits.describe(["x"], np.arange(len(meanings))[None])["listed meaning"][0]
    assert np.corrcoef(everything, meanings[:, 0])[0, 1] > 0.7


def test_a_words_own_entry_does_not_vouch_for_it():
    target = language([f"{at:04}" for at in range(300)])
    meanings = np.eye(300)  # Each word could be learned by heart.
    entries = Lexicon.of((f"x{word}", word) for word in target.words[::2])
    habits = Habits(Evidence.gather(entries, LinkCounts.none(), target), target, [meanings])
    found = habits.describe(["x"], np.arange(300)[None])["listed meaning"][0]
    assert abs(found[::2].mean() - found[1::2].mean()) < 0.02
