"""Two writers of one project, killed at random points."""

import multiprocessing
import time
from contextlib import closing, suppress
from random import Random

import pytest

from isogloss import InputError
from isogloss.apps.review import decisions, queue
from isogloss.apps.review.project import Project

if "forkserver" not in multiprocessing.get_all_start_methods():
    pytest.skip("Without fork, each writer would take seconds to start.", allow_module_level=True)


def write(folder, name, acknowledge):
    """Open the project whenever it is free, and decide two words in each action."""
    acknowledge.send(None)
    for turn in range(10**6):
        try:
            project = Project(folder)
        except InputError as error:
            assert "already open" in str(error)
            continue
        with closing(project):
            for action in (f"{name} {turn} {number}" for number in range(3)):
                both = [decisions.Decision(action + end, 0, "accepted", action) for end in "ab"]
                with project.database.transaction() as tables:
                    decisions.show(tables, decisions.record(tables, name, both, str).keys, str)
                acknowledge.send(action)
            project.files.add("dictionary", "words.tsv", [name.encode()] * 5000)


def test_killed_writers_lose_no_acknowledged_decision(tmp_path, monkeypatch, pytestconfig):
    monkeypatch.syspath_prepend(pytestconfig.rootpath)  # For the writers to import this file.
    processes, random, acknowledged = multiprocessing.get_context("forkserver"), Random(0), set()
    processes.set_forkserver_preload([Project.__module__, "filelock", "pytest"])
    for attempt in range(16):
        folder = tmp_path / str(attempt // 4)  # So that first starts are killed too.
        writers = []
        for name in (f"x{attempt:02}", f"y{attempt:02}"):
            receive, send = processes.Pipe(duplex=False)
            writers.append((processes.Process(target=write, args=[folder, name, send]), receive))
            writers[-1][0].start()
            send.close()
        for _, receive in writers:
            receive.recv()
        if attempt % 4 == 3:  # However slow the disk is, something is decided.
            assert multiprocessing.connection.wait([receive for _, receive in writers], 60)
        for writer, _ in random.sample(writers, 2):
            time.sleep(random.uniform(0, 0.03 * (attempt % 4) + 0.005))
            writer.kill()
        for writer, receive in writers:
            writer.join()
            assert writer.exitcode == -9
            with suppress(EOFError), receive:
                while True:
                    acknowledged.add((folder, receive.recv()))

        with closing(Project(folder)) as project, project.database.transaction() as tables:
            standing = decisions.standing(tables)
            actions = {each.translation for each in standing.values()}
            assert {action for place, action in acknowledged if place == folder} <= actions
            assert queue.tally(tables)["accepted"] == len(standing) == 2 * len(actions)
            for file in (each.path for each in project.files.of("dictionary")):
                assert file.read_bytes() == file.read_bytes()[:3] * 5000
    assert len(acknowledged) >= 4
