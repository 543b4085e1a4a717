"""Grounds blocks of rules in one clingo Control, checks their arithmetic, and turns errors into faults."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from time import perf_counter
from typing import TYPE_CHECKING, Any

from attrs import evolve

from oat_asp.asp.syntax import Atom, Comparison, Rule
from oat_asp.asp.terms import Function, Row, Signature, read_atom, show, signature, unify
from oat_asp.errors import Fault
from oat_asp.solver.exact.calls import Calls
from oat_asp.solver.exact.checks import BLOCK, INEXACT, RULE, SUSPECT, guard_text
from oat_asp.solver.stage import Block, Stage, block, key, step

if TYPE_CHECKING:
    import clingo

_ARGUMENTS = ["--warn=none", "--heuristic=Domain"]
_LINE = re.compile(r"<block>:(\d+):")
_UNSAFE = re.compile(r"'(\w+|#Anon\d*)' is unsafe")


class Grounding:
    """One clingo Control. `present` is every predicate that may have atoms, after `seconds` of grounding."""

    def __init__(self, prune: bool = True) -> None:
        self.present: set[Signature] = set()
        self.prune = prune
        self.seconds = 0.0
        self._maybe_empty: set[Signature] = set()
        self._messages: list[str] = []
        self._parts = 0
        self._start()

    def _start(self) -> None:
        import clingo

        messages = self._messages
        self.control = clingo.Control(_ARGUMENTS, lambda _, message: messages.append(message), 1000)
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
        self._maybe_empty |= chosen.gives - self.present
        self.present |= chosen.gives
        calls = Calls()
        try:
            self._ground(f"{chosen.text}\n{facts}{'' if check_only else chosen.screens}", calls, check_only)
        except RuntimeError as error:
            raise self._fault_in_messages(chosen) or Fault(f"clingo failed: {error}") from None
        if not check_only and (chosen.screens or chosen.summing or calls.failed):
            self._check(chosen, calls.failed)
        self.seconds += perf_counter() - started

    def _ground(self, text: str, calls: Calls, check_only: bool = False) -> None:
        from clingo import Number

        self._parts += 1
        self.control.add(f"p{self._parts}", [BLOCK], text)
        self.control.ground([] if check_only else [(f"p{self._parts}", [Number(self._parts)])], calls)

    def _latest(self, predicate: Signature) -> list[Row]:
        """The other arguments of those atoms of a check that belong to the block just grounded."""
        found: list[Row] = [read_atom(str(atom.symbol)) for atom in self._atoms(predicate)]
        return [atom[2:] for atom in found if atom[1] == self._parts]

    def _check(self, chosen: Block, failed: set[str]) -> None:
        """Grounds the guards of the rules that may be at fault. `failed` names calls that had no value."""
        suspects = {n for (n,) in self._latest(SUSPECT)}
        suspects |= {n for name in failed for n in chosen.checked if f"@{name}(" in chosen.steps[n].text}
        texts = [
            guard_text(chosen.checked[n], n in suspects).replace(RULE, str(n))
            for n in sorted(suspects | chosen.summing)
        ]
        if not any(texts):
            return
        probe = self
        if self.control.is_conflicting:
            # Clingo grounds no more once it has found a contradiction, which a lost instance can cause.
            probe = Grounding()
            texts += [f"{atom.symbol}." for atom in self.control.symbolic_atoms]
        probe._ground("".join(texts), Calls())
        if found := probe._latest(INEXACT):
            # A value that has wrapped can lead to other faults.
            n, _, cause = min(found, key=lambda each: (not each[2].startswith("overflow"), each))
            raise chosen.checked[n].fault(cause)

    def _fault_in_messages(self, chosen: Block) -> Fault | None:
        if not self._messages:
            return None
        message = self._messages[0]
        self._messages.clear()
        line = _LINE.match(message)
        origin = chosen.steps[int(line[1]) - 1] if line and int(line[1]) <= len(chosen.steps) else None
        cause = " ".join(message.split()[2:])
        if names := dict.fromkeys(_UNSAFE.findall(message)):
            listed = ", ".join("_" if name.startswith("#") else name for name in names)
            cause = (
                f"unsafe variable {listed}: nothing gives it a value; "
                "it must also appear in a body atom that is not under `not`"
            )
        return origin.rule.fault(cause) if origin else Fault(cause)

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
            raise rules[0].fault(cause)
        if len(models) > 1:
            open_atoms = [read_atom(text) for text in sorted(models[0] ^ models[1])]
            pairs = ((r, a) for r in rules for a in open_atoms if any(unify(h, a) for h in r.heads()))
            rule, atom = next(pairs, (rules[0], open_atoms[0]))
            raise rule.fault(
                f"{stage.name} has several answer sets: {show(atom)} holds in one and not in another; "
                "state uncertainty with future/2, and options with candidate/1"
            )
        self._start()
        self.ground(block(()), "".join(f"{atom}." for atom in sorted(models[0])))

    def _is_open(self, rule: Rule) -> bool:
        heads = rule.derives() & self.present
        return not rule.is_plain or any(not atom.is_fact for head in heads for atom in self._atoms(head))

    def source(self, atom: Function, rules: Sequence[Rule]) -> Rule | None:
        """The last of these rules that derived a ground atom."""
        for rule in rules:
            if rule.table and atom in rule.table.lines:
                return evolve(rule, line=rule.line_of(atom))
        rules = [rule for rule in rules if not rule.table]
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
