"""`oat story`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import click

from oat_asp.asp.terms import show
from oat_asp.cycle.to_terms import ToTerms
from oat_asp.notation.values import SELF, Proposition, members, word
from oat_asp.solver.schema import Schema
from oat_asp.stories.composing import KINDS, compose
from oat_asp.stories.episode import Recollector
from oat_asp.stories.files import story_text
from oat_asp.stories.form import Story
from oat_asp.stories.prose import prose
from oat_asp.stream.store import Stream
from oat_asp.tools.console.output import write_line, write_lines
from oat_asp.tools.explain.finding import find_proposition
from oat_asp.tools.explain.stored_rules import StoredRules


@click.command("story")
@click.argument("store")
@click.argument("subject", metavar="[ID|CYCLE]", required=False)
@click.option("--kind", type=click.Choice(KINDS), default="experience", help="What the story should carry.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["oat", "text", "rules"]),
    default="oat",
    help="The notation, which --story can hear; prose; or a generalisation as clingo rules.",
)
@click.option("--teller", metavar="NAME", help="The agent's name in the story. By default, the store's.")
def command(store: str, subject: str | None, kind: str, form: str, teller: str | None) -> None:
    """Tell an episode: the situation, what was made of it, what was decided and what followed.

    The episode is the one around ID or CYCLE, and by default the latest outcome, speech or action. If ID is
    a story that the agent heard, it is told again.
    """
    if form == "rules" and kind != "generalisation":
        raise click.UsageError("--format rules goes with --kind generalisation.")
    with Stream(store) as stream:
        memory = Recollector(stream)
        about, rules = _subject(stream, subject) if subject else memory.latest_subject(), StoredRules(stream)
        story = compose(memory, kind, about, lambda cycle: rules[cycle.revision].solver)
    if form == "oat":
        stem = Path(store).stem
        write_line(story_text(story.renamed(SELF, word(teller or stem[:1].upper() + stem[1:]))))
    else:
        write_lines(prose(story) if form == "text" else _as_rules(story))


def _subject(stream: Stream, given: str) -> str:
    cycle, place = find_proposition(stream, given)
    return str(cycle.entries[place].proposition.id)


def _as_rules(story: Story) -> Iterator[str]:
    to_terms = ToTerms(Schema(), lambda reference: reference.id)

    def text(rule: Proposition, role: str) -> str:
        value = rule.get(role)
        return "none" if value is None else show(to_terms.term(value))

    rules = [event.proposition for event in story.events if event.proposition.type == "generalisation"]
    for number, rule in enumerate(rules, 1):
        body = [f"action_sort(Action, {text(rule, 'sort')})"]
        body += [f"feature({show(to_terms.term(each))}, _)" for each in members(rule.get("features"))]
        cell = ", ".join(text(rule, role) for role in ("entity", "horizon", "delta"))
        yield f"% support {text(rule, 'support')}, exceptions {text(rule, 'exceptions')}"
        yield f"effect(Action, {cell}, generalisation({number})) :- {', '.join(body)}."
