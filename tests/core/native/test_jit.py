"""The cache of compiled kernels, in a small package of their own."""

import os
import subprocess
import sys

import pytest

INNER = "from isogloss.core.native.jit import inlined\n@inlined\ndef step(x): return x + {}\n"
OUTER = """from isogloss.core.native.jit import kernel
from sample.inner import step
@kernel
def run(x): return step(x)
"""


@pytest.fixture
def package(tmp_path):
    (tmp_path / "sample").mkdir()
    (tmp_path / "sample/inner.py").write_text(INNER.format(1))
    (tmp_path / "sample/outer.py").write_text(OUTER)
    return tmp_path / "sample"


def answer_and_cache_hits(package, **environment):
    code = "from sample.outer import run; print(run(1), len(run.stats.cache_hits))"
    command, environment = [sys.executable, "-B", "-c", code], os.environ | environment
    return subprocess.check_output(command, cwd=package.parent, env=environment, text=True).split()


def test_a_kernel_is_kept_until_a_function_in_another_file_is_edited(package):
    assert answer_and_cache_hits(package) == ["2", "0"]
    assert answer_and_cache_hits(package) == ["2", "1"]
    (package / "inner.py").write_text(INNER.format(7))
    assert answer_and_cache_hits(package) == ["8", "0"], (
        "Numba has moved the stamp that jit.py sets"
    )


@pytest.mark.skipif(os.name != "posix", reason="the cache folder is chosen by HOME")
def test_a_kernel_runs_where_no_cache_folder_can_be_written(package):
    blocked = package / "__pycache__"
    blocked.touch()  # A file in a folder's place stops even root.
    places = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    assert answer_and_cache_hits(package, **places) == ["2", "0"]


def test_a_kernel_whose_argument_had_a_type_that_is_gone_is_compiled_anew(package):
    (package / "outer.py").write_text(OUTER.replace("step(x)", "step(x.x)"))

    def run_with(name):
        (package / "inner.py").write_text(
            INNER.format(1) + f"import collections\n{name} = collections.namedtuple('{name}', 'x')"
        )
        code = f"from sample import inner, outer; print(outer.run(inner.{name}(1)))"
        return subprocess.check_output([sys.executable, "-B", "-c", code], cwd=package.parent)

    assert int(run_with("Old")) == int(run_with("New")) == 2
