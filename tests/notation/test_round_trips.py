import json
import random
from decimal import Decimal

from oat_asp.errors import Fault
from oat_asp.notation.jsonform import from_json, load_json
from oat_asp.notation.parser import parse, parse_value
from oat_asp.notation.printer import format_file, to_block, to_text
from oat_asp.notation.safe import printable
from oat_asp.notation.values import Proposition, Ref, SetOf, Symbol, to_json, word

PIECES = [*'abS1_-#.:;"\\()[] \t\n\r@é²日😀\x1b\x85\u2028\u202e\ufeff', "set", "as", "in", "situation", "@id"]


def any_name(rng):
    return "".join(rng.choices(PIECES, k=rng.choice([0, 1, 1, 1, 2, 5])))


def any_value(rng, depth=0):
    kind = rng.randrange(7 if depth < 3 else 5)
    if kind < 3:
        return (Symbol, str, Ref)[kind](any_name(rng))
    if kind == 3:
        return rng.randint(-(10**20), 10**20)
    if kind == 4:
        return Decimal(rng.randint(-(10**9), 10**9)).scaleb(rng.randint(-40, 40))
    if kind == 5:
        return SetOf(tuple(any_value(rng, depth + 1) for _ in range(rng.randrange(4))))
    return any_proposition(rng, depth)


def any_proposition(rng, depth=0):
    roles = {any_name(rng): any_value(rng, depth + 1) for _ in range(rng.randrange(5))}
    name, situation = (rng.choice([None, any_name(rng)]) for _ in range(2))
    return Proposition(any_name(rng), tuple(roles.items()), name, situation)


def as_json_keeps_it(value):
    """JSON has one kind of string and one id, and takes no empty type or id."""
    if isinstance(value, Proposition):
        roles = tuple((role, as_json_keeps_it(inner)) for role, inner in value.roles)
        return Proposition(value.type or "a", roles, *(("f1", "S1") if value.name else ()))
    if isinstance(value, SetOf):
        return SetOf(tuple(map(as_json_keeps_it, value.items)))
    if isinstance(value, Ref):
        return Ref(value.id or "f1")
    if isinstance(value, Symbol | str):
        return word(getattr(value, "name", value))
    return value


def test_printing_then_parsing_gives_the_same_value():
    rng = random.Random(1)
    for _ in range(1000):
        value = any_value(rng)
        text = to_text(value)
        assert text == printable(text)
        assert parse_value(text) == parse_value(to_block(value)) == value


def test_json_keeps_values():
    rng = random.Random(2)
    for _ in range(1000):
        value = as_json_keeps_it(any_value(rng))
        assert from_json(load_json(json.dumps(to_json(value)))) == value


def test_formatting_keeps_meaning_and_comments_and_is_idempotent():
    rng = random.Random(3)
    for _ in range(150):
        blocks = "\n".join(to_block(any_proposition(rng), 0, 90) for _ in range(3))
        gaps = ["\n", " ", "\n\n", " ;; note\n", "\n;; note\n"]
        text = "".join(line + rng.choice(gaps) for line in blocks.split("\n"))
        formatted = format_file(text)
        assert format_file(formatted) == formatted
        assert parse(formatted) == parse(text)
        assert formatted.count(";; note") == text.count(";; note")


def test_damaged_text_parses_or_gives_a_placed_fault():
    rng = random.Random(4)
    whole = '(situation (:as .S) :timestamp "10:00")\n(:a (:as .x :in .S) :v [:set 1.5 .x] :w [:b (:c "d")])'
    for _ in range(1000):
        start = rng.randrange(len(whole))
        text = whole[:start] + any_name(rng) + whole[start + rng.randrange(6) :]
        try:
            assert parse(format_file(text, "f"), "f") == parse(text, "f")
        except Fault as fault:
            assert fault.file == "f" and fault.line and fault.cause == printable(fault.cause)
