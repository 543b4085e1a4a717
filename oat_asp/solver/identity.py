"""Generates the rules that let a derived proposition stand, and have an age and references."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from attrs import evolve

from oat_asp.asp.parsing import parse_rule
from oat_asp.asp.syntax import Rule, positive
from oat_asp.asp.terms import Function, Var, name_of, signature
from oat_asp.solver.graph import Dependency, Graph
from oat_asp.solver.schema import Schema

_CONTEXT = {("age", 2): "A,B", ("in", 2): "A,B", ("refers", 3): "A,B,C", ("member", 2): "A,B"}


def derived_types(rules: Iterable[Rule], schema: Schema) -> list[str]:
    return sorted({name_of(head) for rule in rules for head in rule.heads() if schema.declares(head)})


def _arguments(kind: str, schema: Schema, first: str = "Name") -> str:
    return ",".join([first, *(f"X{n}" for n in range(len(schema.types[kind])))])


def keep_identity(rules: Sequence[Rule], schema: Schema) -> list[Rule]:
    """These rules, changed so that deriving a standing proposition again gives the one that stands."""

    def proposed(head: Function) -> Function:
        return (f"_oat_anew_{head[0]}", *head[1:]) if schema.stands(head) else head

    found = [r.mapped(head=proposed) if any(map(schema.stands, r.heads())) else r for r in rules]
    for kind in derived_types(rules, schema):
        if kind in schema.standing:
            new = f"_oat_anew_{kind}({_arguments(kind, schema)})"
            old = f"_oat_stands({kind}({_arguments(kind, schema, '%s')}))"
            found.append(parse_rule(f"{kind}({_arguments(kind, schema)}) :- {new}; not {old % '_'}."))
            found.append(parse_rule(f"_oat_same(Name,Id) :- {new}; {old % 'Id'}."))
    return found


def latest_rules(rules: Sequence[Rule], schema: Schema) -> Iterator[Rule]:
    """Rules for `latest/1` of oat/beliefs.lp, for each standing type that these rules ask it of."""
    asked = [atom[1] for rule in rules for atom, _ in rule.reads() if signature(atom) == ("latest", 1)]
    for kind, keys in schema.standing.items():
        if any(type(each) is not tuple or each[0] == kind for each in asked):
            atom, absent = f"{kind}({_arguments(kind, schema)})", ""
            for key in keys:
                same = [f"X{n}" if role.name in key else "_" for n, role in enumerate(schema.types[kind])]
                newer = f"{kind}({','.join(['New', *same])}); not _oat_given(New)"
                yield parse_rule(f"_oat_replaced_{kind}(Name) :- _oat_stands({atom}); {newer}.")
                absent = f"; not _oat_replaced_{kind}(Name)"
            yield parse_rule(f"latest({atom}) :- {atom}{absent}.")


def name_rules(rules: Sequence[Rule], schema: Schema) -> list[Rule]:
    """Rules for `_oat_named/1`: the names of the propositions that these rules derived."""
    return [
        parse_rule(f"_oat_named(Name) :- {kind}({_arguments(kind, schema)}); about(_,Name).")
        for kind in derived_types(rules, schema)
    ]


def give_context(rules: Sequence[Rule], schema: Schema) -> list[Rule]:
    """These rules, changed so that `age`, `in`, `refers` and `member` also cover this cycle's derivations.

    Each reader gets a view over just the types whose names can reach it, so no new loop arises.
    """
    graph = Graph([rule for rule in rules if not rule.is_fact or any(map(schema.declares, rule.heads()))])
    handled = any(("member", 2) in rule.derives() for rule in rules)
    views: dict[tuple[str, str, tuple[str, ...]], str] = {}
    added: list[Rule] = []

    def viewed(rule: Rule) -> Rule:
        if rule.uses().isdisjoint(_CONTEXT):
            return rule

        def in_time(edge: Dependency) -> bool:
            producer = edge.producer
            if edge.consumer.part == "observe" and producer.part != "observe" and not producer.is_fact:
                return False
            return edge.positive and (producer.part != "act" or rule.part == "act")

        feeding = graph.before((edge.producer for edge in graph.inputs[rule] if in_time(edge)), in_time)
        reaching = tuple(derived_types(feeding, schema))

        def view(atom: Function) -> Function:
            if signature(atom) not in _CONTEXT or (atom[0] == "member" and handled):
                return atom
            kinds = _narrowed(reaching, atom, rule, schema)
            key = (name_of(atom), rule.part if rule.head else "base", kinds)
            if key not in views:
                name = f"_oat_{atom[0]}_{len(views)}"
                texts = list(context_view(name, name_of(atom), kinds, schema))
                views[key] = name if texts else name_of(atom)
                shape = _CONTEXT[signature(atom)]
                texts += [f"{name}({shape}) :- {atom[0]}({shape})."] if texts else []
                added.extend(evolve(parse_rule(text), part=key[1]) for text in texts)
            return (views[key], *atom[1:])

        return rule.mapped(view) if reaching else rule

    return [*[viewed(rule) for rule in rules], *added]


def _narrowed(kinds: tuple[str, ...], atom: Function, rule: Rule, schema: Schema) -> tuple[str, ...]:
    """Fewer types, where the rule's own body says whose id the atom is about."""
    for other in positive(rule.body):
        if atom[0] == "member" or type(atom[1]) is not Var or atom[1].name == "_":
            break
        earlier = other[1] if signature(other) == ("past", 2) else other if other[0] == "did" else None
        if type(earlier) is tuple and earlier[1:2] == atom[1:2]:
            return ()
        if atom[0] != "refers" and schema.declares(other) and other[1] == atom[1]:
            return tuple(kind for kind in kinds if kind == other[0])
    return kinds


def context_view(name: str, predicate: str, kinds: Sequence[str], schema: Schema) -> Iterator[str]:
    """Rules that give `name` the atoms of a context predicate, for what this cycle derives of these types."""
    for kind in kinds:
        new = f"{kind}({_arguments(kind, schema)}); not _oat_given(Name)"
        if predicate == "age":
            yield f"{name}(Name,0) :- {new}."
        elif predicate == "in":
            yield f"{name}(Name,Now) :- {new}; _oat_now(Now)."
        elif predicate == "refers":
            yield from _reference_rules(name, kind, schema)
        for n, role in enumerate(schema.types[kind]):
            if predicate == "member" and role.kind == "set":
                yield f"{name}(X{n},X{n}) :- {new}; X{n} != none; not member(X{n},_)."


def _reference_rules(name: str, kind: str, schema: Schema) -> Iterator[str]:
    """A role refers if it holds an id, or the name of another of this cycle's derivations."""
    arguments = _arguments(kind, schema)
    new, target = f"_oat_new{name}_{kind}({arguments})", f"_oat_target{name}"
    yield f"{new} :- {kind}({arguments}); not _oat_given(Name)."
    yield f"{target}(Name) :- {new}."
    for n, role in enumerate(schema.types[kind]):
        if role.kind == "name":
            yield f"{name}(Name,{role.name},X{n}) :- {new}; X{n} = _oat_id(_)."
            yield f"{name}(Name,{role.name},X{n}) :- {new}; {target}(X{n})."
