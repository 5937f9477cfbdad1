"""JSON, re-ranking and sentence-transformers."""

import json

import numpy as np
import pytest
from topics import sentences

import isogloss

DE, EN = (sentences(code, 40) for code in ("de", "en"))


@pytest.fixture(scope="module")
def space(planted_space):
    return planted_space(words=2000, dim=64, noise=0.7)


def test_json_names_the_fields_of_every_kind_of_result(space):
    [first, *_] = suggestions = space.translate("de3", "de", "en")
    results = {
        "words": suggestions,
        "matches": isogloss.search(space, DE[0], EN, "de", "en"),
        "glosses": isogloss.gloss(space, ["de3 de40"], "de", "en"),
        "lemmas": iter(isogloss.analyse(["de3"], "de", space=space)),
        "score": isogloss.evaluate_translation(space, [("de30", "en30")], "de", "en"),
        "numbers": np.array([0.5, np.nan], np.float32),
    }
    read = json.loads(isogloss.to_json(results), parse_constant=pytest.fail)
    assert read["words"][0] == vars(first) | {"word": "en3", "evidence": list(first.evidence)}
    assert read["matches"][0][0] == results["matches"][0][0]._asdict()
    assert (read["glosses"][0][0]["gloss"], read["lemmas"][0]["word"]) == ("en3", "de3")
    assert (read["score"], read["numbers"]) == (results["score"].as_dict(), [0.5, None])


def test_reranking_gives_the_order_and_scores_of_search(space):
    candidates = ["", *EN[::-1]]
    ranked = isogloss.rerank(space, DE[7], candidates, "de", "en")
    [matches] = isogloss.search(space, DE[7], EN, "de", "en", k=3)
    assert (len(ranked), ranked[0].text) == (len(EN), EN[7])
    assert [candidates[each.position] for each in ranked[:3]] == [each.text for each in matches]
    assert [each.score for each in ranked[:3]] == pytest.approx(
        [each.score for each in matches], abs=0.01
    )


def test_reranking_nothing_or_for_no_words_finds_nothing(space):
    assert isogloss.rerank(space, DE[0], [], "de", "en") == []
    assert isogloss.rerank(space, "?!", EN, "de", "en") == []
    with pytest.raises(isogloss.InputError, match="candidate 2"):
        isogloss.rerank(space, DE[0], [EN[0], None], "de", "en")


def test_a_sentence_transformer_encodes_as_the_space_does_and_is_saved_whole(space, tmp_path):
    library = pytest.importorskip("sentence_transformers")
    from isogloss.ecosystem.sentence_model import sentence_transformer

    model = sentence_transformer(space, "de")
    model.save(str(tmp_path))
    loaded = library.SentenceTransformer(str(tmp_path), trust_remote_code=True)
    for each in model, loaded:
        german, english = each.encode(DE), each.encode(EN, prompt_name="en")
        np.testing.assert_allclose(german, space.encode(DE, "de"), atol=1e-5)
        np.testing.assert_allclose(english, space.encode(EN, "en"), atol=1e-5)
    assert loaded.similarity(german, english).argmax(axis=1)[7] == 7
    earlier = model[0].tokenize([model.prompts["en"] + EN[0]])["sentence_embedding"]
    np.testing.assert_allclose(earlier, english[:1], atol=1e-5)
