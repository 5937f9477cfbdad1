"""The public names, arguments and flags of the isogloss that is imported."""

import inspect
from importlib import import_module

import typer.main

import isogloss
from isogloss.cli.main import app

ESTIMATORS = ("DocumentVectorizer", "DocumentClassifier")


def commands(command=None, name="isogloss"):
    command = command or typer.main.get_command(app)
    yield name, command
    for word, each in getattr(command, "commands", {}).items():
        yield from commands(each, f"{name} {word}")


def flags(command):
    """Each flag, with whether it takes no value, may be repeated, and is required."""
    return {
        flag: [getattr(each, "is_flag", False), each.multiple or each.nargs < 0, each.required]
        for each in command.params
        for flag in (*each.opts, *each.secondary_opts)
    }


def find(name):
    first, *rest = name.split(".")
    home = import_module("isogloss.ecosystem.scikit_learn") if first in ESTIMATORS else isogloss
    found = getattr(home, first)
    return getattr(found, *rest) if rest else found


def parameters(name):
    """The names that may be given by position, those that only by keyword, and the required."""
    listed = inspect.signature(find(name)).parameters.values()
    named = [each for each in listed if each.kind != each.VAR_KEYWORD]
    return {
        "positional": [each.name for each in named if each.kind != each.KEYWORD_ONLY],
        "keywords": [each.name for each in named if each.kind == each.KEYWORD_ONLY],
        "required": [each.name for each in named if each.default is each.empty],
    }
