import pytest

from oat_asp.notation.inputs import read_pipe
from tests.support import piped


def read(text):
    """The value of `n` in each proposition, by situation, and the line and text of what was malformed."""
    malformed = []
    with piped(text) as path:
        situations = list(read_pipe(path, lambda fault, text: malformed.append((fault.line, text))))
    return [[each["n"] for each in situation.propositions] for situation in situations], malformed


@pytest.mark.parametrize(
    "bad",
    [b"oops\n", b'{"@type": "x", "n": \n', b"[\n", b"\xff\xfe\n", b'{"@type": "\0"}\n', b"[" * 5000 + b"\n"],
)
def test_a_bad_line_of_json_costs_only_itself(bad):
    found, malformed = read(b'{"@type": "x", "n": 1}\n' + bad + b'{"@type": "x", "n": 2}\n')
    assert found == [[1], [2]]
    assert malformed == [(2, bad.decode(errors="surrogateescape"))]


def test_a_banner_does_not_make_json_a_table():
    found, malformed = read('Connecting\nReady\n{"@type": "x", "n": 1}\n')
    assert (found, malformed) == ([[1]], [(1, "Connecting\n"), (2, "Ready\n")])


@pytest.mark.parametrize("banner", ["[INFO] up\n", "(re)starting\n"])
@pytest.mark.parametrize("data", ['{"@type": "x", "n": 1}\n', "(situation)\n(:x :n 1)\n", "time,n\n5,1\n"])
def test_nor_does_one_that_starts_with_a_bracket_decide_the_form(banner, data):
    assert read(banner + data)[0] == [[1]]


@pytest.mark.parametrize("bad", ["2,7,7,7\n", '2,"open\n', "soon,7\n", '2,"a"b\n', "2,\0\n"])
def test_a_bad_row_costs_only_itself(bad):
    assert read(f"time,n\n1,1\n{bad}3,2\n") == ([[1], [2]], [(3, bad)])


def test_a_quoted_cell_may_still_span_lines():
    assert read('n,note\n1,"two\nlines"\n2,12" pipe\n3,x\n') == ([[1], [2], [3]], [])


@pytest.mark.parametrize("bad", ["(:x :n 7\n", "(:x n)\n", '(:x :n "7)\n', ")\n"])
def test_a_situation_in_the_notation_is_set_aside_whole(bad):
    middle = f"(situation)\n(:x :n 6)\n{bad}"
    found, malformed = read(f"(situation)\n(:x :n 1)\n{middle}(situation)\n(:x :n 2)\n(:x :n 3)\n")
    assert (found, malformed) == ([[1], [2, 3]], [(5, middle)])


def test_situations_that_only_their_propositions_name_are_read_apart():
    text = "(:x (:in .A) :n 1)\n(:x (:as .p :in .A) :n 2)\n(:x (:in .B) :n)\n(:x (:as .p) (:in .C) :n 3)\n"
    assert read(text) == ([[1, 2], [3]], [(3, "(:x (:in .B) :n)\n")])
