"""The rows of the tables: each [[system]] of the file as the steps that make its vectors."""

from collections import deque
from collections.abc import Collection
from dataclasses import asdict, dataclass
from itertools import product
from typing import Any

from isogloss.alignment.methods import checked_options
from isogloss.core.errors import InputError
from isogloss.formats.dictionaries.read import read_dictionary
from isogloss.formats.parallel.read import read_parallel
from isogloss.formats.sources import Source
from isogloss.formats.vectors.encoder_files import is_model_name
from isogloss.inputs.parallel import parallel_sources
from isogloss.inputs.spelling import read_rules
from isogloss.methods.hub import choose_hub
from isogloss.methods.registry import check_pretrained, method_named
from isogloss.research.experiments.sections import NamedFiles, Section, underscored
from isogloss.research.experiments.steps import File, HubModel, Step
from isogloss.research.fine_tuning import Tuning
from isogloss.space.space import load
from isogloss.space.storage import check_bits
from isogloss.store.files import local_path
from isogloss.text.lexicon import LanguagePair, language_pair

KINDS = ("train", "align", "space", "encoder", "features")

# A list of these repeats the option. Any other list is an axis of the grid.
_REPEATED = (
    *("corpus", "parallel", "pretrained", "vectors", "dictionary", "exclude"),
    *("segment", "spelling", "languages"),
)


@dataclass(frozen=True)
class System:
    """A space with the languages ``codes``, or else a way to vectors for whole documents."""

    space: Step | File | None = None
    codes: Collection[str] = ()
    encoder: dict[str, Any] | None = None
    features: str | None = None
    tuning: dict[str, Any] | None = None  # Of an encoder that is not frozen.


def variants(entry: dict[str, Any], defaults: dict[str, Any]) -> list[tuple[str, dict[str, Any]]]:
    """Return a row's name and values for each combination of the listed settings."""
    kinds = [kind for kind in KINDS if kind in entry]
    if len(kinds) != 1:
        raise InputError(f"give exactly one of {', '.join(KINDS)}")
    [kind] = kinds
    values = underscored(defaults.get(kind, {})) | underscored(entry)
    name = values.pop("name", None)
    axes = {k: v for k, v in values.items() if isinstance(v, list) and k not in _REPEATED}
    if empty := [key for key, choices in axes.items() if not choices]:
        raise InputError(f"{empty[0]} is an empty list. Give it a value.")
    rows = []
    for choices in product(*axes.values()):
        chosen = dict(zip(axes, choices, strict=True))
        parts = [name or (values | chosen)[kind]]
        parts += [_setting(k, value) for k, value in chosen.items() if name or k != kind]
        rows.append((", ".join(map(str, parts)), values | chosen))
    return rows


def _setting(key: str, value: Any) -> str:
    name = key.replace("_", "-")
    if isinstance(value, bool):
        return name if value else f"no {name}"
    return str(value) if key in (*KINDS, "aligner") else f"{name} {value}"


def is_seeded(values: dict[str, Any]) -> bool:
    return "train" in values or "align" in values


def read_system(section: Section, title: str, seed: int | None) -> System:
    for key, place in (("seed", "seeds at the top of the file"), ("threads", "--threads")):
        if key in section.values:
            raise InputError(f"{key} cannot be set here. Use {place}.")
    # A method refuses the options that it does not know.
    if method := section.take("train", str, None):
        return _trained(method, section, title, seed)
    if method := section.take("align", str, None):
        return _aligned(method, section, title, seed)
    if folder := section.take("space", str, None):
        file = section.files.find(folder)
        system = System(file, list(load(file.path).languages))
    elif name := section.take("encoder", str, None):
        model = section.files.find(name) if (section.files.base / name).is_dir() else HubModel(name)
        options, tuning = section.given(max_tokens=int, device=str), None
        if section.take("fine_tune", bool, False):
            tuning = asdict(Tuning(**section.given(steps=int, batch=int, rate=float, layers=int)))
            options = {"max_tokens": tuning.pop("max_tokens")} | options
        else:
            options |= section.given(bfloat16=bool)
        system = System(encoder={"encoder": model, **options}, tuning=tuning)
    else:
        system = System(features=section.take("features", str))
    section.finish()
    return system


def read_texts(section: Section) -> tuple[dict[str, Any], list[str]]:
    """Return the corpora, parallel text and pretrained languages, how they are read, and codes."""
    corpus, parallel = section.corpus(), section.named_files("parallel", "{source}", False)
    named = section.assignments("pretrained", "en=NAME", False)
    pretrained = [(code, _model(name, section)) for code, name in named]
    codes = [code for key, _ in (*corpus, *parallel, *pretrained) for code in key.split(":")]
    if not codes:
        raise InputError('give corpus or parallel, as in corpus = "{source}=PATH"')
    given: dict[str, Any] = {"corpus": corpus, "parallel": parallel, "pretrained": pretrained}
    given["encoding"] = section.encoding
    given |= {k: section.take(k, bool, False) for k in ("keep_case", "pretokenized", "prefixed")}
    for key, example in (("segment", "zh=zh"), ("spelling", "{source}=plain")):
        given[key] = _only(dict(section.assignments(key, example, False)), codes)
    read_rules(given["spelling"], codes)
    section.check(_check_parallel, parallel)
    if pretrained and len(set(codes)) == 1:  # A dictionary alone can place another language.
        codes += section.pair
    return given, list(dict.fromkeys(codes))


def _model(name: str, section: Section) -> File | HubModel:
    is_local = (section.files.base / local_path(name)).exists() or not is_model_name(name)
    return section.files.find(name) if is_local else HubModel(name)


def _check_parallel(named: list[tuple[str, Source]]) -> None:
    for pair, source in parallel_sources(named):
        deque(read_parallel(source, pair), 0)


def read_dictionaries(section: Section, key: str, codes: Collection[str]) -> NamedFiles:
    files = section.named_files(key, "{source}:{target}", required=False)
    for pair, file in files:
        check_named(language_pair(pair), codes, key)
        section.check(read_dictionary, file, language_pair(pair))
    return files


def check_named(named: Collection[str], codes: Collection[str], key: str) -> None:
    if strange := [code for code in named if code not in codes]:
        raise InputError(f"{key} names {strange[0]!r}, but the languages are {', '.join(codes)}.")


def _supervision(section: Section, codes: Collection[str]) -> dict[str, Any]:
    files = {k: read_dictionaries(section, k, codes) for k in ("dictionary", "exclude")}
    pairs_only = section.take("exclude_pairs_only", bool, False)
    return files | {"exclude_pairs_only": pairs_only, "encoding": section.encoding}


def _aligned(method: str, section: Section, title: str, seed: int | None) -> System:
    vectors = section.named_files("vectors", "{source}")
    codes = [code for code, _ in vectors]
    if len(set(codes)) < max(2, len(codes)):
        raise InputError("give vectors once for each of two or more languages")
    arguments = _supervision(section, codes)
    arguments |= section.given(hub=str, max_words=int, device=str)
    arguments["spelling"] = _only(dict(section.assignments("spelling", "de=plain", False)), codes)
    options = section.values | {"seed": seed}
    checked_options(method, options)
    choose_hub(codes, _linked(arguments), method, arguments.get("hub"))
    arguments |= options | {"method": method, "vectors": vectors}
    return System(Step("align", arguments, f"align {title}"), codes)


def _trained(name: str, section: Section, title: str, seed: int | None) -> System:
    """Methods that train without the dictionary are cut in two, so that rows share the training."""
    method = method_named(name)
    texts, codes = read_texts(section)
    supervision = _supervision(section, codes)
    stored = section.given(bits=int)
    check_bits(stored.get("bits", 32))
    given = section.values | {"seed": seed}
    changes, settings = method.choose(given)
    check_pretrained(name, texts["pretrained"])
    linked = _linked(supervision) + [pair for pair, _ in parallel_sources(texts["parallel"])]
    method.check_settings(codes, linked, settings)
    options = method_named(method.base or name).used(method.options.updated(**changes), {})
    corpus, arguments = texts["corpus"], {"method": name} | texts | supervision | given | stored

    def unsupervised(model: str, part: NamedFiles) -> Step:
        own = {"method": model, "corpus": part, "dictionary": [], "threads": None}
        rules = {key: _only(texts[key], dict(part)) for key in ("segment", "spelling")}
        title = f"train {model} on {'+'.join(dict(part))}, seed {seed}"
        return Step("train", texts | options | rules | own, title)

    # Parallel text is both text and supervision, so it leaves no half to share.
    if texts["parallel"] or stored or not (method.trains_apart or method.base):
        return System(Step("train", arguments, f"train {title}"), codes)
    if method.base:
        base = unsupervised(method.base, sorted(corpus, key=lambda entry: entry[0]))
        finish = Step("train", arguments | {"base": base}, f"align {title}")
        return System(base if method.base == name else finish, codes)
    vectors = [(c, unsupervised(name, [e for e in corpus if e[0] == c])) for c in codes]
    if len(codes) == 1:
        return System(vectors[0][1], codes)
    settings |= {"method": settings.pop("aligner"), "vectors": vectors, "seed": seed}
    return System(Step("align", supervision | settings, f"align {title}"), codes)


def _linked(supervision: dict[str, Any]) -> list[LanguagePair]:
    return [language_pair(pair) for pair, _ in supervision["dictionary"]]


def _only(settings: dict[str, str], codes: Collection[str]) -> dict[str, str]:
    return {code: value for code, value in settings.items() if code in codes}
