"""A real Dask scheduler and two worker processes, on loopback."""

import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import pytest

from isogloss import InputError
from isogloss.research.experiments.run import plan
from isogloss.research.experiments.store import Store

distributed = pytest.importorskip("distributed")
dask = pytest.importorskip("dask")

GRID = """
languages = ["de:en"]
seeds = [1, 2]
[defaults.align]
vectors = ["de=de.vec", "en=en.vec"]
dictionary = "de:en=de-en.seed.tsv"
[[system]]
align = ["procrustes", "least-squares", "vecmap"]
[[system]]
name = "broken"
align = "vecmap"
vectors = ["de=rated.tsv", "en=en.vec"]
[[test]]
task = "translation"
dictionary = "de:en=de-en.words.tsv"
scores = "mrr"
"""

# The first worker to finish a whole alignment stalls in its next, after the space is written and
# before the step is recorded. That makes "midway" certain, with no race against the test.
STALL = """
import os, time
from isogloss.research.experiments import actions

def align(out, align=actions.align, finished=[], **settings):
    align(out, **settings)
    finished.append(out)
    if len(finished) == 2:
        try:
            os.mkdir("claim")
        except FileExistsError:
            return
        with open("claim/step", "w") as file:
            file.write(f"{os.getpid()} {out.name}")
        os.rename("claim/step", "stalled")
        time.sleep(3600)

actions.align = align
"""


def wait_for(condition):
    deadline = time.monotonic() + 900  # Only so that a fault cannot hang the suite.
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture
def cluster(inputs):
    Path("stall.py").write_text(STALL)
    private = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:

        def start(role, *options):
            command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *private, *options]
            process = subprocess.Popen([*command, "--scheduler-file", "scheduler.json"])
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0")
        options = "--nthreads 1 --no-nanny --memory-limit 0 --local-directory . --preload stall.py"
        workers = [start("worker", *options.split()) for _ in range(2)]
        with distributed.Client(scheduler_file="scheduler.json", timeout=900) as client:
            client.wait_for_workers(2, timeout=900)
            address = client.scheduler.address
        yield address, {worker.pid: worker for worker in workers}


def test_a_worker_killed_midway_costs_no_cell(run, cluster):
    address, workers = cluster
    pool = ThreadPoolExecutor(1)
    running = pool.submit(run, GRID, scheduler=address)
    pool.shutdown(wait=False)
    wait_for(lambda: Path("stalled").exists() or running.done())
    pid, step = Path("stalled").read_text().split()
    assert not Path(f"out/steps/{step}.json").exists()
    workers[int(pid)].kill()

    remote = running.result(timeout=900)
    assert Path(f"out/steps/{step}.json").exists()
    assert not list(Path("out/steps").glob("*.running"))
    local = run(GRID, out="local")
    assert list(remote) == list(local)
    for place, cell in local.items():
        assert (cell["value"] is None) == (cell["row"] == "broken")
        assert remote[place]["value"] == pytest.approx(cell["value"])
        assert remote[place]["error"] == cell["error"]


def test_an_address_with_no_scheduler_is_refused(run):
    with socket.socket() as unanswered, dask.config.set({"distributed.comm.timeouts.connect": 0.2}):
        unanswered.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="no Dask scheduler answers"):
            run(GRID, scheduler=f"tcp://127.0.0.1:{unanswered.getsockname()[1]}")


def test_a_worker_says_when_it_lacks_the_storage_or_the_version(inputs):
    Path("grid.toml").write_text(GRID)
    store, _, [step, *_] = plan("grid.toml", "out", None)
    store.create()
    assert "the worker cannot see" in Store(inputs / "unmounted").attempt(step, 1)
    assert "Install 0.0.1" in store.attempt(replace(step, version="0.0.1"), 1)
