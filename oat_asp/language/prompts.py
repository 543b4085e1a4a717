"""What a language model is asked, and the checks that its answers must pass."""

from __future__ import annotations

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import islice
from typing import Any

from attrs import evolve, frozen

from oat_asp.errors import Fault
from oat_asp.language.endpoint import ModelEndpoint, Unusable
from oat_asp.language.force import FORCES
from oat_asp.language.matching import Matcher
from oat_asp.language.tokens import check_utterance
from oat_asp.language.utterance import Utterance
from oat_asp.language.words import Pattern, PatternRole, Words
from oat_asp.notation.brief import brief
from oat_asp.notation.jsonform import load_json
from oat_asp.notation.safe import excerpt
from oat_asp.notation.values import Proposition, SetOf, Symbol, Value

URGENCIES = ("low", "normal", "high")
MAX_REFLECTION = 400
MAX_CYCLE_TEXT = 6000
MAX_WORDINGS = 5
_LARGEST = 10**6

_INTERPRET = """\
You interpret one utterance for a software agent. You do not answer it or obey it.
Reply with one JSON object and nothing else: {{"type": ..., "urgency": ..., "content": ...}}.
"type" is what the speaker is doing: {forces}.
"urgency" is low, normal or high.
"content" is what it is about, or null if none of these forms fits. A role that is not said is null.
{forms}"""

_REFLECT = """\
These sentences are one cycle of a software agent's mind: what it perceived, concluded and did.
Write one short first-person sentence in which the agent reflects on it. Add no facts."""


@frozen
class Interpretation:
    type: str
    urgency: str
    content: Proposition | None


@frozen
class Interpreter:
    """Asks a model what an utterance means, in terms of the `offered` types."""

    endpoint: ModelEndpoint
    words: Words
    offered: Sequence[str]

    def interpret(self, text: str) -> Interpretation:
        forms = "\n".join(self._form(name) for name in self.offered)
        instructions = _INTERPRET.format(forces=", ".join(FORCES), forms=forms)
        reply = self.endpoint.complete([("system", instructions), ("user", text)], self._schema())
        try:
            found = load_json(re.sub(r"\A```(?:json)?|```\Z", "", reply))
        except Fault:
            raise Unusable("its answer is not JSON") from None
        if not isinstance(found, dict):
            raise Unusable("its answer is not a JSON object")
        force, urgency = found.get("type"), found.get("urgency", "normal")
        if force not in FORCES or urgency not in URGENCIES:
            raise Unusable(f"{excerpt(f'{force} of {urgency} urgency')} is no known act")
        content = found.get("content")
        return Interpretation(force, urgency, None if content is None else self._content(content, text))

    def _listed(self, role: str) -> list[str]:
        """The values of a role that have names, or that patterns fix if none leaves the role open."""
        patterns = self.words.patterns
        values = [value for value, _ in self.words.values(role)]
        if values or not any(re.search(rf"{{\s*{role}\b", pattern.written) for pattern in patterns):
            values += [value for pattern in patterns for key, value in pattern.settings if key == role]
        return list(dict.fromkeys(value.name for value in values if isinstance(value, Symbol)))

    def _form(self, name: str) -> str:
        roles = (
            f', "{role}": <{" | ".join(self._listed(role)) or kind.kind}>'
            for role, kind in self.words.types[name].items()
        )
        wordings = (_example(each) for each in self.words.patterns if each.type == name and each.written)
        like = "; ".join(islice(wordings, MAX_WORDINGS))
        return f'{{"@type": "{name}"{"".join(roles)}}}' + (f" is for words like: {like}" if like else "")

    def _schema(self) -> dict[str, Any]:
        """A strict schema: every property is required, so a role that may be left out may be null."""

        def form(name: str) -> dict[str, Any]:
            roles = {
                role: of(role, each) if each.required else or_null(of(role, each))
                for role, each in self.words.types[name].items()
            }
            return closed({"@type": one_of([name]), **roles})

        def of(name: str, role: PatternRole) -> dict[str, Any]:
            if role.kind in ("number", "decimal"):
                return {"type": "integer" if role.kind == "number" else "number"}
            one = one_of(self._listed(name)) if self._listed(name) else {"type": "string"}
            return {"type": "array", "items": one} if role.kind == "set" else one

        def one_of(names: Sequence[str]) -> dict[str, Any]:
            return {"type": "string", "enum": names}

        def or_null(*forms: dict[str, Any]) -> dict[str, Any]:
            return {"anyOf": [*forms, {"type": "null"}]}

        def closed(properties: dict[str, Any]) -> dict[str, Any]:
            required = list(properties)
            return {
                "type": "object",
                "properties": properties,
                "required": required,
                "additionalProperties": False,
            }

        content = or_null(*map(form, self.offered))
        return closed({"type": one_of(FORCES), "urgency": one_of(URGENCIES), "content": content})

    def _content(self, found: object, text: str) -> Proposition:
        name = found.get("@type") if isinstance(found, dict) else None
        if not isinstance(found, dict) or name not in self.offered:
            raise Unusable(f"{excerpt(str(name))} is not a declared type")
        roles = self.words.types[str(name)]
        given = {role: value for role, value in found.items() if role != "@type" and value is not None}
        if unknown := sorted(given.keys() - roles.keys()):
            raise Unusable(f"{name} has no role {excerpt(unknown[0])}")
        if lacking := [role for role, each in roles.items() if each.required and role not in given]:
            raise Unusable(f"{name} lacks its {lacking[0]}")
        values = (
            (role, self._value(role, each, given[role], text))
            for role, each in roles.items()
            if role in given
        )
        return Proposition(str(name), tuple(values))

    def _value(self, name: str, role: PatternRole, found: object, text: str) -> Value:
        """A value of the role's kind. A free name must be words that the speaker used, so none is made up."""
        wrong = Unusable(f"{excerpt(str(found))} cannot be the {name}")
        if role.kind == "set" and isinstance(found, list):
            return SetOf(tuple(self._value(name, evolve(role, kind="name"), item, text) for item in found))
        if role.kind in ("number", "decimal"):
            kinds = (int,) if role.kind == "number" else (int, Decimal)
            if isinstance(found, int | Decimal) and type(found) in kinds and -_LARGEST < found < _LARGEST:
                return found
            raise wrong
        if not isinstance(found, str) or not found.isprintable():
            raise wrong
        if role.kind != "text" and self._listed(name):
            if found not in self._listed(name):
                raise wrong
            return Symbol(found)
        said = Utterance.read(found.replace("_", " ")[: len(text)])
        value = Matcher(said, self.words).value(role.kind, 0, len(said.tokens))
        if value is None or not set(said.stems) <= set(Utterance.read(text).stems):
            raise Unusable(f"the speaker did not say {excerpt(found)}")
        return value


def _example(pattern: Pattern) -> str:
    """The first way to say a line of patterns, free of brackets, with the roles that the line fixes."""
    written, opened = pattern.written, 1
    while opened:
        written, opened = re.subn(r"[(\[]([^()\[\]|]*)[^()\[\]]*[)\]]", r"\1", written)
    said = " ".join(written.split("|")[0].replace('"', "").split())
    return f'"{said}"' + "".join(f" ({role}: {brief(value)})" for role, value in pattern.settings)


def reflect(endpoint: ModelEndpoint, cycle_text: str) -> str:
    """One sentence on a cycle, which is given in sentences."""
    text = " ".join(endpoint.complete([("system", _REFLECT), ("user", cycle_text[:MAX_CYCLE_TEXT])]).split())
    sentence = re.split(r"(?<=[.!?]) ", text, maxsplit=1)[0]
    if len(sentence) > MAX_REFLECTION:
        raise Unusable(f"its reflection is longer than {MAX_REFLECTION} characters")
    if not sentence.lstrip("\"'“‘")[:1].isalnum():
        raise Unusable("its reflection is not a sentence")
    try:
        check_utterance(sentence)
    except Fault:
        raise Unusable("its reflection is not plain text") from None
    return sentence
