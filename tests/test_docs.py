"""Follows the manual as a reader would.

A `console` block holds commands after `$`, each with its output, in which `...` is any lines.
The `oat` lines of an `sh` block must succeed. A block marked `file=NAME` or `append=NAME` is saved.
"""

import re
import shlex
from pathlib import Path

import pytest
from support import ROOT, oat

BLOCK = re.compile(
    r"^```(\w*)(?: (file|append)=(\S+))?\n(.*?)^```|<!-- edit (\S+): (\S+) -> (\S+) -->", re.S | re.M
)
# These wait for a person or for requests, or measure for minutes. Each has tests of its own.
NOT_RUN = ("chat", "serve", "guard", "bench")


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


def blocks(text, kind):
    return [block[4] for block in BLOCK.finditer(text) if block[1] == kind]


@pytest.mark.parametrize(
    "name", ["README.md", "docs/tutorial.md", "docs/testing.md", "docs/explaining.md", "docs/verify.md"]
)
def test_the_commands_of_a_page_do_what_it_says(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for block in BLOCK.finditer(page(name)):
        kind, mode, file, text, edited, old, new = block.groups()
        if edited:
            Path(edited).write_text(Path(edited).read_text().replace(old, new))
        elif file:
            with open(file, mode[0].replace("f", "w"), encoding="utf-8") as saved:
                saved.write(text)
        elif kind == "console":
            for turn in re.split(r"^\$ ", text, flags=re.M)[1:]:
                follow(*turn.split("\n", 1), monkeypatch)
        elif kind == "sh":
            for command in re.split(r"\n|&&", text):
                follow(command, "...\n", monkeypatch)


def follow(command, shown, monkeypatch):
    program, *arguments = shlex.split(command, comments=True) or [""]
    if program == "cd":
        monkeypatch.chdir(*arguments)
    elif Path(program).name == "oat" and arguments[0] not in NOT_RUN:
        result = oat(*arguments)
        pattern = "".join("(.*\n)*" if x == "..." else re.escape(x) + "\n" for x in shown.splitlines())
        assert re.fullmatch(pattern, result.stdout), f"{command}\n{result.output}"
        assert result.exit_code == bool(re.search(r"FAIL\b|warning:|error:|% Found:", shown)), (
            f"{command}\n{result.output}"
        )


IDIOMS = page("docs/idioms.md").split("\n## ")


@pytest.mark.parametrize("idiom", IDIOMS[1:], ids=lambda idiom: idiom.partition("\n")[0])
def test_an_idiom_is_sound_and_does_what_its_scenario_says(idiom, write):
    write("idiom.scenario", blocks(idiom, "text")[0])
    rules = write("idiom.lp", blocks(IDIOMS[0], "prolog")[0] + blocks(idiom, "prolog")[0])
    assert oat("check", rules).output == ""
    result = oat("test", rules, "--strict")
    assert result.exit_code == 0, result.output


ERRORS = page("docs/errors.md")
ROWS = re.findall(r"^\| ([^|`]+) \| `(.+)` \| (.+) \|$", ERRORS, re.M)


def mended(mistake, fix):
    """A fix is `all of the text`, add `more`, or `old` → `new`."""
    first, *new = re.findall("`(.+?)`", fix)
    return mistake.replace(first, *new) if new else f"{mistake} " * fix.startswith("add") + first


@pytest.mark.parametrize(("message", "mistake", "fix"), ROWS, ids=[row[0] for row in ROWS])
def test_a_mistake_gives_its_message_and_its_fix_gives_none(message, mistake, fix, write):
    common = blocks(ERRORS, "prolog")[0]
    assert message in oat("check", write("agent.lp", common + mistake)).stdout
    assert oat("check", write("agent.lp", common + mended(mistake, fix))).output == ""


@pytest.mark.parametrize("file", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda f: f.name)
def test_links_lead_to_files(file):
    targets = re.findall(r"\]\((?!\w+:|#)([^)#\s]+)", BLOCK.sub("", file.read_text(encoding="utf-8")))
    assert [target for target in targets if not (file.parent / target).exists()] == []
