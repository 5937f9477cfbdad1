"""Opens a project, and serves its page to this machine alone."""

import logging
import secrets
import socket
import tempfile
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, closing
from itertools import permutations
from pathlib import Path
from typing import Any

from isogloss.apps.review.files import MAX_FILE_BYTES
from isogloss.apps.review.project import Project
from isogloss.apps.toy_languages import generate
from isogloss.core.errors import InputError, import_extra
from isogloss.formats.corpora.read import CorpusSource
from isogloss.formats.sources import Encoding, Source, by_language
from isogloss.inputs.dictionaries import dictionary_sources
from isogloss.inputs.parallel import Parallel, parallel_sources
from isogloss.space.space import load
from isogloss.space.storage import SPACE
from isogloss.store.files import FilePath, local_path
from isogloss.text.lexicon import LanguagePair, language_pair

logger = logging.getLogger(__name__)

USUAL_PORT = 8642
USUAL_FOLDER = "isogloss-project"


def review(
    folder: FilePath | None = None,
    *,
    source: str | None = None,
    target: str | None = None,
    corpora: Mapping[str, CorpusSource] | None = None,
    dictionaries: Mapping[Any, FilePath] | Iterable[tuple[Any, FilePath]] | None = None,
    parallel: Parallel = None,
    project: FilePath | None = None,
    demo: bool = False,
    port: int | None = None,
    encoding: Encoding = "utf-8",
    threads: int | None = None,
    ready: Callable[[str], object] | None = None,
) -> None:
    """Serve the review page until Ctrl-C. ``ready`` is called with its secret address.

    ``folder`` is a project, new or not, or a saved space. The project of a space is ``project``,
    or else the folder beside it whose name ends in ``.review``. Inputs are copied into the project.
    """
    import_extra("flask", "review")
    waitress = import_extra("waitress", "review")
    from isogloss.apps.review.web import behind, create_app

    tables, texts = dictionary_sources(dictionaries, encoding), parallel_sources(parallel, encoding)
    running = by_language(corpora, encoding, "corpus")
    space, place = _folders(folder, project)
    if demo and (space or source or target or corpora or tables or texts):
        raise InputError("--demo generates its own data. Give it no space, languages or files.")
    with ExitStack() as stack:
        listener = stack.enter_context(_listen(port))
        if demo and not place:
            scratch = tempfile.TemporaryDirectory(prefix="isogloss-", ignore_cleanup_errors=True)
            place = Path(stack.enter_context(scratch))
        opened = stack.enter_context(closing(Project(place or Path(USUAL_FOLDER), threads)))
        if demo:
            _fill_demo(opened)
        if space:
            opened.use_space(space)
        codes = [*(code for order, _ in (*texts, *tables) for code in order), *running]
        if pair := _choose_pair(opened, source, target, codes):
            opened.name_languages(*pair)
            opened.files.take(pair, running, tables, texts)
        if opened.has_space:
            opened.start("index" if codes else "open")
        elif demo or codes:
            opened.start("train" if demo else "read")

        # New at each start: a tab left open goes on sending it to whoever next takes the port.
        secret = secrets.token_hex(16)
        app, limit = behind(secret, create_app(opened)), MAX_FILE_BYTES + 1
        server = waitress.create_server(app, sockets=[listener], max_request_body_size=limit)
        stack.callback(server.close)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # A page asks for much at once.
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/{secret}/"
        logger.info("The project is in %s. Press Ctrl-C to stop its page.", opened.folder)
        if ready:
            ready(address)
        server.run()


def _folders(folder: FilePath | None, project: FilePath | None) -> tuple[Path | None, Path | None]:
    """Return the space and the project. A space holds no text, so its project lies outside it."""
    given, place = (local_path(path).resolve() if path else None for path in (folder, project))
    if given and SPACE.is_at(given):
        if place and place.is_relative_to(given):
            raise InputError("a project holds text, so it cannot lie inside a space.")
        return given, place or given.with_name(f"{given.name}.review")
    if given and place:
        raise InputError(f"{folder} is not a saved space, so it needs no --project.")
    return None, given or place


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", USUAL_PORT if port is None else port))
    except (OSError, OverflowError) as error:
        if port is None:
            return _listen(0)
        raise InputError(f"port {port} cannot be used ({error}). Choose another --port.") from None


def _choose_pair(
    project: Project, source: str | None, target: str | None, codes: list[str]
) -> LanguagePair | None:
    """Take the project's own languages, or else the first two that the inputs name."""
    orders = [named] if (named := project.database.setting("languages")) else []
    if named and not (source or target):
        return language_pair(named)
    if project.has_space:
        space = load(project.space_folder)
        orders += space.lexicons
        codes = list(space.languages)
    else:
        codes = [*codes, *filter(None, (source, target))]
    for pair in (*orders, *permutations(dict.fromkeys(codes), 2)):
        if (source or pair[0], target or pair[1]) == tuple(pair):
            return language_pair(pair)
    if codes:
        raise InputError(
            f"name two languages with --from and --to. Those given are {', '.join(codes)}."
        )
    return None


def _fill_demo(project: Project) -> None:
    if project.database.setting("demo"):
        return
    if project.database.setting("languages") or project.files.fingerprint():
        raise InputError(f"{project.folder} is a project of your own. Give --demo a new folder.")
    data, pair = generate(12_500, parallel=1500), ("toy", "en")
    sentences = [(each.text("toy"), each.text("en")) for each in data.parallel]
    corpora = {code: Source.of(text) for code, text in data.corpora.items()}
    project.files.take(pair, corpora, [], parallel_sources({pair: sentences}))
    listed = [*data.dictionary, ("wa", "subject marker")]
    tagged = (zip(each.words["toy"], each.tags["toy"], strict=True) for each in data.parallel)
    tags = {word: tag.lower() for each in tagged for word, tag in each} | {"toy": "part of speech"}
    rows = (f"{word}\t{other}\t{tags.get(word, '')}\n".encode() for word, other in [pair, *listed])
    project.files.add("dictionary", "generated.tsv", rows)
    training = {"dim": 48, "epochs": 6, "sample": 0.01}
    project.database.set(demo=True, languages=pair, training=training)
