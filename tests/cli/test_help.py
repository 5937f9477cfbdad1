"""Help, shell completion, and what reaches the terminal."""

import os
import re
import shlex
import subprocess
import sys

import pytest
import typer.main

from isogloss.cli.main import app


def commands(command, path=()):
    if not hasattr(command, "commands"):
        yield " ".join(path), command
    for name, each in getattr(command, "commands", {}).items():
        yield from commands(each, (*path, name))


COMMANDS = dict(commands(typer.main.get_command(app)))


def python(*arguments, **environment):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, check=True)


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_an_example_that_the_command_accepts(cli, name):
    shown = re.sub(r"\\\n", "", cli(*name.split(), "--help").out.partition("Example")[2])
    examples = re.findall(rf"isogloss {name} (.*)", shown)
    assert examples
    for example in examples:
        COMMANDS[name].make_context(name, shlex.split(example.partition(" > ")[0]))


@pytest.mark.parametrize(
    ("typed", "offered"), [("tra", ["train", "translate"]), ("train --dic", ["--dictionary"])]
)
def test_the_shell_is_offered_completions(cli, monkeypatch, typed, offered):
    monkeypatch.setenv("_ISOGLOSS_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", f"isogloss {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    assert cli(check=True).out.split() == offered


def test_results_are_utf_8_whatever_the_code_page(saved_space):
    line = ["-m", "isogloss", "translate", saved_space, "--from", "de", "--to", "en", "дом"]
    assert python(*line, PYTHONIOENCODING="cp1252").stdout.decode().startswith("дом")


def test_the_library_only_logs_and_can_be_silenced(tmp_path):
    (tmp_path / "d.tsv").write_text("Haus\thouse\nBaum\ttree\nEis\n")
    read = f"import isogloss; isogloss.read_dictionary({str(tmp_path / 'd.tsv')!r}, ('de', 'en'))"
    loud = python("-c", read)
    assert loud.stdout == b"" and b"skipped rows" in loud.stderr
    silence = "import logging; logging.getLogger('isogloss').setLevel(logging.ERROR); "
    assert python("-c", silence + read).stderr == b""
