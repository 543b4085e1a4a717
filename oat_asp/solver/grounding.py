"""Grounds blocks of rules in one clingo Control, and turns clingo's messages into faults."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from time import perf_counter
from typing import TYPE_CHECKING, Any

from oat_asp.asp.syntax import Atom, Comparison, Rule
from oat_asp.asp.terms import Function, Row, Signature, read_atom, read_term, show, signature, unify
from oat_asp.errors import Fault
from oat_asp.solver.functions import apply
from oat_asp.solver.stage import Block, Stage, block, key, step

if TYPE_CHECKING:
    import clingo

_ARGUMENTS = ["--warn=no-atom-undefined", "--heuristic=Domain"]
_LINE = re.compile(r"<block>:(\d+):")
_UNSAFE = re.compile(r"'(\w+|#Anon\d*)' is unsafe")


class _Functions:
    """The context in which clingo finds `@` functions. A fault is placed if one line alone makes the call."""

    def __init__(self, chosen: Block) -> None:
        self._chosen = chosen

    def __getattr__(self, name: str) -> Callable[..., clingo.Symbol]:
        from clingo import parse_term

        def call(*arguments: clingo.Symbol) -> clingo.Symbol:
            try:
                return parse_term(show(apply(name, *(read_term(str(each)) for each in arguments))))
            except Fault as fault:
                places = {(s.rule.file, s.rule.line) for s in self._chosen.steps if f"@{name}(" in s.text}
                raise fault.at(*places.pop()) if len(places) == 1 else fault from None

        return call


class Grounding:
    """`present` holds every predicate that may have atoms so far. `seconds` is the time spent grounding."""

    def __init__(self, present: Iterable[Signature] = (), prune: bool = True) -> None:
        self.present = set(present)
        self.prune = prune
        self.seconds = 0.0
        self._maybe_empty: set[Signature] = set()
        self._messages: list[tuple[clingo.MessageCode, str]] = []
        self._parts = 0
        self._start()

    def _start(self) -> None:
        import clingo

        messages = self._messages
        self.control = clingo.Control(_ARGUMENTS, lambda *message: messages.append(message), 1000)
        self.control.add("base", [], "#show.")

    def run(self, stage: Stage, facts: str | Iterable[Function] = (), probe: bool = False) -> None:
        """Grounds a stage. With `probe`, first looks which of the predicates that it needs are empty."""
        if not isinstance(facts, str):
            given = list(facts)
            self.present.update(map(key, given), map(signature, given))
            facts = "".join([f"{show(atom)}." for atom in given])
        if probe and self.prune:
            for each in stage.needs & self._maybe_empty:
                self.has(each)
        self.ground(stage.pruned(self.present) if self.prune else stage.whole, facts)

    def ground(self, chosen: Block, facts: str = "", check_only: bool = False) -> None:
        if not chosen.text and not facts:
            return
        started = perf_counter()
        self._parts += 1
        self._maybe_empty |= chosen.gives - self.present
        self.present |= chosen.gives
        part = f"p{self._parts}"
        try:
            self.control.add(part, [], f"{chosen.text}\n{facts}")
            self.control.ground([] if check_only else [(part, [])], _Functions(chosen))
        except Fault as wrapped:  # Clingo raises a function's exception inside another of its type.
            raise wrapped.args[0] from None
        except RuntimeError as error:
            raise self._fault_in_messages(chosen, fatal=True) or Fault(f"clingo failed: {error}") from None
        self.seconds += perf_counter() - started
        if self._messages and (fault := self._fault_in_messages(chosen, fatal=False)):
            raise fault

    def _fault_in_messages(self, chosen: Block, fatal: bool) -> Fault | None:
        messages = self._messages[:]
        self._messages.clear()
        for code, message in messages:
            line = _LINE.match(message)
            origin = chosen.steps[int(line[1]) - 1] if line and int(line[1]) <= len(chosen.steps) else None
            file, number = (origin.rule.file, origin.rule.line) if origin else (None, None)
            detail = " ".join(message.partition("\n")[2].split())
            if fatal and (names := dict.fromkeys(_UNSAFE.findall(message))):
                listed = ", ".join("_" if name.startswith("#") else name for name in names)
                cause = (
                    f"unsafe variable {listed}: nothing gives it a value; "
                    "it must also appear in a body atom that is not under `not`"
                )
                return Fault(cause, file, number)
            if fatal and code.name == "RuntimeError":
                return Fault(" ".join(message.split()[2:]), file, number)
            if not fatal and code.name == "OperationUndefined" and origin and not origin.quiet:
                cause = (
                    f"undefined operation {detail}: a division by zero, "
                    "or arithmetic on something that is not a number, such as none"
                )
                return Fault(cause, file, number)
        return None

    def has(self, predicate: Signature) -> bool:
        """Whether the predicate has any atom."""
        if predicate in self._maybe_empty and not predicate[0].startswith("past "):
            self._maybe_empty.discard(predicate)
            if next(self._atoms(predicate), None) is None:
                self.present.discard(predicate)
        return predicate in self.present

    def _atoms(self, predicate: Signature) -> Iterator[clingo.SymbolicAtom]:
        name, arity = predicate
        return self.control.symbolic_atoms.by_signature(name.lstrip("-"), arity, not name.startswith("-"))

    def atoms(self, name: str, arity: int) -> list[Row]:
        """The atoms of a predicate that may be true."""
        found = self._atoms((name, arity)) if (name, arity) in self.present else ()
        return [read_atom(str(atom.symbol)) for atom in found]

    def settle(self, stage: Stage, unique: bool) -> None:
        """If the stage's guesses left atoms open, solves it and goes on from its answer set as facts."""
        rules = [rule for rule in stage.guesses if self._is_open(rule)]
        if not rules:
            return
        settings: Any = self.control.configuration.solve
        settings.opt_mode, settings.solve_limit, settings.models = "ignore", "umax", 2 if unique else 1
        models: list[set[str]] = []
        self.control.solve(on_model=lambda model: models.append(set(map(str, model.symbols(atoms=True)))))
        if not models:
            cause = f"{stage.name} has no answer set: these rules contradict themselves or a constraint"
            raise Fault(cause, rules[0].file, rules[0].line)
        if len(models) > 1:
            open_atoms = [read_atom(text) for text in sorted(models[0] ^ models[1])]
            pairs = ((r, a) for r in rules for a in open_atoms if any(unify(h, a) for h in r.heads()))
            rule, atom = next(pairs, (rules[0], open_atoms[0]))
            cause = (
                f"{stage.name} has several answer sets: {show(atom)} holds in one and not in another; "
                "state uncertainty with future/2, and options with candidate/1"
            )
            raise Fault(cause, rule.file, rule.line)
        self._start()
        self.ground(block(()), "".join(f"{atom}." for atom in sorted(models[0])))

    def _is_open(self, rule: Rule) -> bool:
        heads = {signature(head) for head in rule.heads()} & self.present
        return not rule.is_plain or any(not atom.is_fact for head in heads for atom in self._atoms(head))

    def source(self, atom: Function, rules: Sequence[Rule]) -> Rule | None:
        """The last of these rules that derived a ground atom."""
        able = [(rule, head) for rule in rules for head in rule.heads() if unify(head, atom)]
        self._parts += 1
        name = f"_oat_source_{self._parts}"
        probes = [
            step(Rule((Atom((name, n)),), (*rule.body, Comparison((head, atom), ("=",)))), quiet=True)
            for n, (rule, head) in enumerate(able)
            if rule.is_plain
        ]
        self.ground(block(probes))
        fired = [able[n][0] for _, n in sorted(self.atoms(name, 1))] or [rule for rule, _ in able]
        return next((rule for rule in reversed(fired) if not rule.library), fired[-1] if fired else None)
