"""Every kind of utterance in the sample of every shipped example has an account in its author's terms."""

import json
import re

import pytest
from support import oat

from oat_asp.cli.stores import member_stores
from oat_asp.notation.values import type_of
from oat_asp.shipped import example_names
from oat_asp.stream.store import Stream
from oat_asp.tools.explain.account import account_of
from oat_asp.tools.explain.rerun import Reruns

# A library's private name, or a term or rule as the solver has it.
INTERNAL = re.compile(r"_oat_|_Oat|:-|Handle|\b(thread|stage|move|turn|speak)\(")


def utterances(store):
    """The first of each kind, since an account solves its cycle again."""
    seen = set()
    for file in member_stores(store).values():
        with Stream(file) as stream:
            reruns = Reruns(stream)
            for cycle, entry in stream.of_type("speak"):
                kind = entry.proposition.get("type"), type_of(entry.proposition.get("content"))
                if entry.kind == "action" and kind not in seen:
                    seen.add(kind)
                    yield reruns, reruns.get(cycle), cycle.entries.index(entry)


def authors_rules(rerun, place):
    """The places of the author's rules and facts below an action's offer and its gains."""
    term = rerun.cycle.entries[place].term
    gains = [("effect", *each[:5]) for each in rerun.cycle.effects if each.action == term and each.delta > 0]
    waiting, found = [*rerun.atoms(place), *gains], set()
    for atom in waiting:
        if origin := rerun.origin(atom):
            found.add(rerun.site(origin))
            held = (rerun.open_premise(each).term for each in origin.premises if each.kind == "holds")
            waiting += [each for each in held if each not in waiting]
    return {site for site in found if site and not site.library}


@pytest.mark.parametrize("name", example_names())
def test_each_kind_of_utterance_has_an_account_that_names_the_authors_rules(name, tmp_path):
    result = oat("run", name, "--store", tmp_path / "store", input="")
    assert result.exit_code == 0, result.output
    for reruns, rerun, place in utterances(tmp_path / "store"):
        account, _ = account_of(reruns, rerun.cycle, place, rerun)
        text = " ".join(sentence.text for sentence in account)
        assert text.startswith("I said to ") and account[1].kind == "reason" and account[1].rule, text
        assert not INTERNAL.search(text) and "_oat_" not in json.dumps(
            [each.to_json() for each in account]
        ), text
        if own := authors_rules(rerun, place):
            assert any(re.search(rf"{re.escape(rule.file)}:(\d+, )*{rule.line}\b", text) for rule in own), (
                text
            )
