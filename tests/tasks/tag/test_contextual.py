"""Joint_Align's contextual variant, on a tiny BERT with random weights."""

from itertools import product

import numpy as np
import pytest
from scipy.stats import ortho_group

from isogloss import InputError, evaluate_tagging
from isogloss.research.contextual.layers import Encoded, Layers
from isogloss.research.contextual.maps import one_to_one, rotations
from isogloss.research.contextual.method import features

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

WORDS = {"en": ["cat", "dog", "eats", "sees"], "xx": ["miu", "wau", "nam", "luk"]}


@pytest.fixture
def bert(tmp_path, monkeypatch):
    monkeypatch.setenv("ISOGLOSS_HUB_CACHE", str(tmp_path / "cache"))
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "##s", *WORDS["en"], *WORDS["xx"]]
    sizes = {"hidden_size": 16, "intermediate_size": 16, "max_position_embeddings": 20}
    config = transformers.BertConfig(
        vocab_size=len(words), num_hidden_layers=5, num_attention_heads=2, **sizes
    )
    torch.manual_seed(1)
    model = transformers.BertModel(config)
    model.embeddings.word_embeddings.weight.data *= 10  # A word counts for more than its place.
    model.save_pretrained(tmp_path / "bert")
    (tmp_path / "bert" / "vocab.txt").write_text("\n".join(words))
    return str(tmp_path / "bert")


def test_the_last_four_layers_are_cached_for_every_piece(bert):
    sentences = [["cats", "\u200d", "eats"], ["dog"], ["dog"] * 30]
    first, _, long = Layers(bert).encode(sentences)
    model = transformers.AutoModel.from_pretrained(bert).eval()
    layers = model(torch.tensor([[2, 6, 5, 1, 8, 3]]), output_hidden_states=True).hidden_states
    expected = torch.stack(layers[2:], 2)[0].detach().numpy()
    np.testing.assert_allclose(first.states, expected, atol=5e-3)
    assert (first.bounds.tolist(), len(long.states)) == ([1, 3, 4, 5], 32)
    again = Layers(bert)
    again._model = None
    assert np.array_equal(next(again.encode(sentences)).states, first.states)


def test_each_layer_gets_its_own_rotation_from_the_means_of_pieces():
    random, planted = np.random.default_rng(0), ortho_group.rvs(3, 4, random_state=0)
    source = random.standard_normal((22, 4, 3))
    means = (source[1:-1:2] + source[2:-1:2]) / 2
    target = np.einsum("wld,lde->wle", means[::-1], planted)
    sides = (
        Encoded(source, np.arange(1, 22, 2)),
        Encoded(np.pad(target, ((1, 1), (0, 0), (0, 0))), np.arange(1, 12)),
    )
    maps = rotations([(*sides, [(i, 9 - i) for i in range(10)]), (*sides, [])], 3)
    np.testing.assert_allclose(maps, planted, atol=1e-4)
    np.testing.assert_allclose(features(means, maps), target[::-1].sum(axis=1), atol=1e-2)


def test_a_link_that_repeats_a_place_of_the_last_one_is_dropped():
    assert one_to_one([(0, 0), (0, 1), (1, 0), (2, 1), (3, 0)]) == [(0, 0), (2, 1), (3, 0)]


def test_the_loss_and_the_best_path_are_those_of_enumeration():
    from isogloss.research.contextual.network import Example, Network

    torch.manual_seed(0)
    random, network = np.random.default_rng(0), Network(4, 5, 3).eval()
    batch = [
        Example(9 * random.standard_normal((6, 4)), np.array(firsts), np.array(tags))
        for firsts, tags in [([1, 4], [2, 0]), ([1, 2, 4], [1, 1, 2])]
    ]
    losses, best = [], []
    for example in batch:
        scores = network([example])[0][0].detach().numpy()
        totals = {
            path: scores[range(len(path)), [3, *path[:-1]], path].sum()
            for path in product(range(3), repeat=len(scores))
        }
        losses.append(np.logaddexp.reduce([*totals.values()]) - totals[tuple(example.tags)])
        best.append(list(max(totals, key=totals.get)))
    assert network.loss(batch).item() == pytest.approx(np.mean(losses), abs=1e-5)
    assert network.best_tags(batch) == best


def test_the_map_carries_tags_that_the_baseline_cannot(bert):
    random = np.random.default_rng(0)
    drawn = [random.choice(4, 3, replace=False) for _ in range(60)]
    tagged = {
        code: [[(words[i], "ABCD"[i]) for i in each] for each in drawn]
        for code, words in WORDS.items()
    }
    lines = {code: [" ".join(w for w, _ in x) for x in each] for code, each in tagged.items()}
    given = {"train": {"en": tagged["en"]}, "dev": {"xx": tagged["xx"][:5]}, "encoder": bert}
    given |= {"epochs": 5, "units": 8, "rate": 0.03, "seeds": 1, "threads": 1}
    test = {"xx": tagged["xx"][5:]}
    mapped = evaluate_tagging(None, test, parallel=lines, **given)
    assert mapped.accuracy > 90 > 70 > evaluate_tagging(None, test, **given).accuracy
    assert "mapped-by:60" in mapped.signature
    with pytest.raises(InputError, match="cannot be loaded"):
        evaluate_tagging(None, test, **given | {"encoder": bert + "/.."})
