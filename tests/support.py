"""Ways to write an agent and drive it, shared by the tests."""

import json
import os
import re
import sys
from contextlib import contextmanager
from pathlib import Path

import clingo
from click.testing import CliRunner

from oat_asp.cli import main

ROOT = Path(__file__).parents[1]

# The command, for a process of its own.
OAT = [sys.executable, "-m", "oat_asp"]


def oat(*arguments, input=None):
    """Runs the command in this process. An exception other than an exit fails the test."""
    return CliRunner().invoke(main, [str(each) for each in arguments], input=input, catch_exceptions=False)


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def oat_json(*arguments, input=None):
    """Each object that the command prints with `--format json`."""
    return json_lines(oat(*arguments, "--format", "json", input=input).stdout)


def refusal(*arguments, input=None):
    """What the command says on standard error as it exits with 1."""
    result = oat(*arguments, input=input)
    assert result.exit_code == 1, result.output
    return result.stderr


def blocks(page, language):
    """The fenced blocks in one language on a page of the manual."""
    return re.findall(f"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def lifted(decision, kind):
    return [each for each in decision.propositions if each.type == kind]


def types(decision):
    """The types of a decision's actions, primary first."""
    return [action.type for action in (decision.primary, *decision.subordinates)]


def stock_choice(program):
    """The atoms that plain clingo shows for the optimum of a program, or None if it has no answer."""
    messages = []
    control = clingo.Control(logger=lambda _, message: messages.append(message))
    control.add("base", [], program)
    control.ground([("base", [])])
    assert not messages
    models = []
    control.solve(on_model=lambda model: models.append(set(map(str, model.symbols(shown=True)))))
    return models[-1] if models else None


@contextmanager
def piped(text):
    """The path of a pipe that holds this text, and that its writer has closed."""
    reading, writing = os.pipe()
    os.write(writing, text if isinstance(text, bytes) else text.encode())
    os.close(writing)
    try:
        yield f"/dev/fd/{reading}"
    finally:
        os.close(reading)
