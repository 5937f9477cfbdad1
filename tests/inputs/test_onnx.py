"""A hub from an ONNX file: a generated model, whose states are a table's rows plus their mean."""

import json
import shutil
import sys
from types import SimpleNamespace

import numpy as np
import pytest

import isogloss
from isogloss.core.numerics import unit
from isogloss.formats.sources import Source
from isogloss.formats.vectors import encoder_files, onnx_encoder
from isogloss.inputs.pretrained import read_pretrained

onnx, tokenizers = pytest.importorskip("onnx"), pytest.importorskip("tokenizers")
pytest.importorskip("onnxruntime")
hub = pytest.importorskip("huggingface_hub")

WORDS = ["[UNK]", "[CLS]", "query", "##s", "a", "dog", "cat", "bird"]
TABLE = np.random.default_rng(0).standard_normal((len(WORDS), 8)).astype(np.float32)
TEXTS = ["dog", "a cat", "birds", "cat", "a dog a cat"]
STATES = """states (int64[b, n] input_ids, int64[b, n] attention_mask) => (float[b, n, d] out) {
    rows = Gather(table, input_ids)
    mean = ReduceMean<axes = [1]>(rows)
    out = Add(rows, mean)
}"""
# As Model2Vec exports it. A batch's texts are equally long.
STATIC = """static (int64[n] input_ids, int64[b] offsets) => (float[b, d] out) {
    count = Shape(offsets)
    rest = Constant<value_ints = [-1]>()
    shape = Concat<axis = 0>(count, rest)
    ids = Reshape(input_ids, shape)
    rows = Gather(table, ids)
    out = ReduceMean<axes = [1], keepdims = 0>(rows)
}"""


def write_model(folder, graph=STATES, file="onnx/model.onnx", table=TABLE, words=WORDS, **settings):
    model = onnx.parser.parse_model(f'<ir_version: 8, opset_import: ["" : 13]> {graph}')
    model.graph.initializer.append(onnx.numpy_helper.from_array(table, "table"))
    (folder / file).parent.mkdir(parents=True, exist_ok=True)
    onnx.save(model, folder / file)
    numbers = {word: number for number, word in enumerate(words)}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordPiece(numbers, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    tokenizer.post_processor = tokenizers.processors.TemplateProcessing(
        "[CLS] $A", special_tokens=[("[CLS]", 1)]
    )
    tokenizer.enable_padding(length=12)  # As many published ones have it.
    tokenizer.save(str(folder / "tokenizer.json"))
    for name, content in settings.items():
        path = folder / ("1_Pooling/config.json" if name == "pooling" else f"{name}.json")
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(content))
    return folder


def opened(name):
    return read_pretrained(Source.of(str(name), "utf-8", "the model"), "en")


def check(model, before=("[CLS]",), first_only=False, longest=None):
    expected = []
    for text in TEXTS:
        tokens = [*before, *text.replace("birds", "bird ##s").split()][:longest]
        rows = TABLE[list(map(WORDS.index, tokens))]
        expected.append(rows.mean(axis=0) + first_only * rows[0])
    np.testing.assert_allclose(model.encode(TEXTS), unit(np.array(expected)), atol=1e-3)


@pytest.fixture(autouse=True)
def _no_pytorch(monkeypatch):
    for name in "torch", "sentence_transformers":
        monkeypatch.setitem(sys.modules, name, None)


def test_a_text_is_the_mean_of_its_states_whatever_its_batch(tmp_path):
    model = opened(write_model(tmp_path))
    check(model)
    assert model.words == ["query", "dog", "cat", "bird"]


def test_the_8_bit_file_is_preferred(tmp_path):
    write_model(tmp_path, table=-TABLE)
    check(opened(write_model(tmp_path, file="onnx/model_quantized.onnx")))


@pytest.mark.parametrize(
    "pooling",
    [{"pooling_mode_mean_tokens": False, "pooling_mode_cls_token": True}, {"pooling_mode": "cls"}],
)
def test_the_declared_pooling_and_length_are_followed(tmp_path, pooling):
    write_model(tmp_path, pooling=pooling, sentence_bert_config={"max_seq_length": 4})
    check(opened(tmp_path), first_only=True, longest=4)


@pytest.mark.parametrize("default, word", [(None, "query"), ("other", "a")])
def test_the_declared_prompt_is_applied(tmp_path, default, word):
    declared = {"prompts": {"other": "a ", "query": "query "}, "default_prompt_name": default}
    check(opened(write_model(tmp_path, config_sentence_transformers=declared)), ["[CLS]", word])


def test_a_static_model_has_no_special_tokens(tmp_path):
    model = opened(write_model(tmp_path, STATIC, "model.onnx"))
    check(model, before=())
    assert not model.encode([" "]).any()


def test_what_cannot_be_run_is_refused_by_its_cause(tmp_path, monkeypatch):
    write_model(tmp_path, modules=[{"type": "sentence_transformers.models.Dense", "path": "2"}])
    with pytest.raises(isogloss.InputError, match="lacks the layer Dense"):
        opened(tmp_path)
    (tmp_path / "onnx/model.onnx").write_text("version https://git-lfs")
    with pytest.raises(isogloss.InputError, match="cannot be loaded"):
        opened(tmp_path)
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(isogloss.MissingExtraError, match=r"\[onnx\]"):
        opened(tmp_path)


def test_a_bare_name_is_downloaded_once_and_then_needs_no_network(tmp_path, monkeypatch):
    monkeypatch.setenv("SENTENCE_TRANSFORMERS_HOME", str(tmp_path))
    remote, fetched = write_model(tmp_path / "remote", file="onnx/model_quantized.onnx"), []
    files = ["model.safetensors", "onnx/model.onnx", "onnx/model_quantized.onnx", "tokenizer.json"]
    listing = SimpleNamespace(siblings=[SimpleNamespace(rfilename=file) for file in files])

    def download(name, file, cache_dir):
        home = tmp_path / f"models--{name.replace('/', '--')}"
        for folder in "refs", "snapshots/1/onnx":
            (home / folder).mkdir(parents=True, exist_ok=True)
        (home / "refs/main").write_text("1")
        fetched.append(f"{name}/{file}")
        return shutil.copy(remote / file, home / "snapshots/1" / file)

    def unreachable(name):
        raise OSError("no network")

    monkeypatch.setattr(hub, "hf_hub_download", download)
    monkeypatch.setattr(hub, "model_info", lambda name: listing)
    opened("all-MiniLM-L6-v2")
    assert fetched == [f"Xenova/all-MiniLM-L6-v2/{file}" for file in (files[3], files[2])]
    monkeypatch.setattr(hub, "model_info", unreachable)
    check(opened("all-MiniLM-L6-v2"))
    with pytest.raises(isogloss.InputError, match=r"cannot be downloaded \(no network\)"):
        opened("some/other")


def test_a_mistyped_path_is_not_taken_for_a_name():
    assert encoder_files.full_name("all-my-vectors") == "all-my-vectors"


def test_pytorch_runs_a_model_whose_onnx_file_lacks_a_layer(tmp_path, monkeypatch):
    monkeypatch.setattr(onnx_encoder, "find_spec", lambda name: True)
    (write_model(tmp_path) / "model.safetensors").touch()
    assert onnx_encoder.find_graph(str(tmp_path)) == tmp_path / "onnx/model.onnx"
    write_model(tmp_path, modules=[{"type": "sentence_transformers.models.Dense", "path": "2"}])
    assert onnx_encoder.find_graph(str(tmp_path)) is None
