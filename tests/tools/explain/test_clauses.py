import pytest

from oat_asp.tools.explain.clauses import Argument, clause

ANN, TEA, LEVEL = Argument("guest", "Ann"), Argument("drink", "tea"), Argument("level", "40", True)


@pytest.mark.parametrize(
    ("predicate", "arguments", "holds", "expected"),
    [
        ("gave_up", [ANN, TEA], True, "Ann gave up tea"),
        ("wants", [ANN, TEA], False, "it was not so that Ann wants tea"),
        ("needs", [Argument("seconds", "9", True)], True, "it needs 9 seconds"),
        ("ruled_out", [TEA], False, "tea was not ruled out"),
        ("offered", [ANN, TEA], True, "it was offered (guest: Ann, drink: tea)"),
        ("stuck", [Argument("", '"too old"')], True, 'it was stuck ("too old")'),
        ("out_of_touch", [ANN, LEVEL], True, "Ann was out of touch (level: 40)"),
        ("next", [Argument("part", "the copy")], True, "the copy was next"),
        ("pending", [], False, "nothing was pending"),
        ("speed", [LEVEL], True, "the speed was 40 (level)"),
        ("trust", [ANN, LEVEL], True, "the trust for Ann was 40 (level)"),
        ("order", [ANN, TEA, LEVEL], True, "there was an order (guest: Ann, drink: tea, level: 40)"),
        ("order", [ANN], False, "there was no order (guest: Ann)"),
    ],
)
def test_a_predicate_reads_as_a_clause(predicate, arguments, holds, expected):
    assert clause(predicate, arguments, holds) == expected
