"""A saved network must get the features that it was fitted to."""

import json
import pickle
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import isogloss
from isogloss.core.neighbours.search import top_k
from isogloss.morphology.model import Tie
from isogloss.words.blocks import Widths
from isogloss.words.features import Describer
from isogloss.words.lexemes import Lemmas, Lexemes
from isogloss.words.ranking import usual_network
from isogloss.words.reasons import Ground, Reason

# Each feature's mean and spread in the stored space, by the release that first had the feature.
RECORDED = json.loads(Path(__file__).with_name("features.json").read_text())


@pytest.fixture
def ranked():
    return isogloss.load(Path(__file__).parents[1] / "released/dd665c7/space")


def words_of(space):
    own = space["toy"].words
    return [*own[::7], own[3] + "ka", space["en"].words[9]]


def planted(language, letters):
    """Lexemes that do not depend on what a morphology learns."""
    morphology = SimpleNamespace(ties=lambda words: [Tie(word[:letters], 0.8) for word in words])
    return Lexemes(language, Lemmas.of(morphology, morphology.ties(language.words)), {})


def described(space):
    widths = Widths(8, 3, 3, 3, 4)  # The stored ones leave two blocks empty.
    lexemes = planted(space["toy"], 6), planted(space["en"], 4)
    describer = replace(space.describer("toy", "en"), widths=widths, lexemes=lexemes)
    return describer.candidates(words_of(space))


def nearest(describer, asked, count):
    return top_k(asked.vectors, describer.target.vectors, 48)[0]


def test_every_feature_means_what_it_meant(ranked, monkeypatch):
    monkeypatch.setattr(Describer, "_propose", nearest)
    found = described(ranked)
    assert found.features.keys() == RECORDED.keys(), "record a new feature in features.json"
    for name, recorded in RECORDED.items():
        values = found.stacked([name]).astype(float)
        message = f"saved spaces rely on {name!r}: give the new meaning a new name"
        assert [values.mean(), values.std()] == pytest.approx(recorded, abs=2e-3), message


def test_the_usual_network_and_a_migrated_one_name_the_features_in_their_order(ranked):
    assert ranked.models.ranking(("toy", "en")).network.features == list(RECORDED)[:60]
    assert set(usual_network().features) <= set(RECORDED)


def test_a_new_feature_in_any_place_changes_no_answer(ranked, monkeypatch):
    before, describe = ranked.translate_all(words_of(ranked), "toy", "en"), Describer.candidates

    def with_one_more(self, *arguments):
        found = describe(self, *arguments)
        turned = dict(reversed(found.features.items()))
        return found._replace(features={"new": np.ones(found.rows.shape)} | turned)

    monkeypatch.setattr(Describer, "candidates", with_one_more)
    assert ranked.translate_all(words_of(ranked), "toy", "en") == before


def test_a_network_of_a_feature_that_is_not_there_gives_no_answer(ranked):
    ranking = ranked.models.ranking(("toy", "en"))
    network = replace(ranking.network, features=["lemma", *ranking.network.features[1:]])
    ranked.models = replace(ranked.models, rankings=(replace(ranking, network=network),))
    with pytest.raises(isogloss.InputError, match="'lemma', which needs a newer isogloss"):
        ranked.translate(ranked["toy"].words[0], "toy", "en")


@pytest.mark.parametrize(("lines", "words"), [(1, "1 line"), (1200, "1,200 lines")])
def test_a_reason_is_data_and_also_its_documented_words(lines, words):
    reason = pickle.loads(pickle.dumps(Reason(Ground.LINKED, lines)))
    assert (reason.ground, reason.detail) == (Ground.LINKED, lines)
    assert json.dumps([reason]) == f'["linked in {words}"]'
