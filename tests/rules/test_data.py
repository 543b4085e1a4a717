import pytest
from support import oat

from oat_asp import Agent, Fault

DATA = '#include "oat/data.lp". proposition(call(body)). proposition(saw(value)).\n'
both_paths = pytest.mark.parametrize("fast", [True, False])


def seen(agent, body, **frame):
    step = agent.step([{"@type": "call", "body": body}], **frame)
    return [each["value"] for each in step.propositions if each.type == "saw"]


@both_paths
def test_rules_read_nested_objects_and_lists_in_order(agent_of, fast):
    rules = 'saw(at(N), Who) :- call(_, B), field(B, "To", L), item(L, N, P), field(P, name, Who).'
    people = [{"name": "zoe"}, None, {"name": "Al"}, {"name": "zoe"}]
    assert seen(agent_of(DATA + rules, fast=fast), {"To": people}) == ["zoe", "Al", "zoe"]
    rules = "saw(at(N), N) :- call(_, L), item(L, N, c)."
    assert seen(agent_of(DATA + rules, fast=fast), ["c", None, "a", "c"]) == [1, 4]


@both_paths
def test_data_passes_through_rules_whole(agent_of, fast):
    body = {"a": {"b": [[2, 1], [2, 1], None, 1.5, 2**40], "c": {}}, "steps": ["test", "build", "test"]}
    (back,) = seen(agent_of(DATA + "saw(it(I), B) :- call(I, B).", fast=fast), body)
    assert back["steps"] == body["steps"] and back["a"]["b"] == body["a"]["b"]


@both_paths
def test_an_object_of_json_ld_opens_and_keeps_its_labels(agent_of, tmp_path, fast):
    body = {"@type": "type.googleapis.com/AuditLog", "@id": "https://example.com/1", "method": "delete"}
    rules = DATA + 'saw(at(K), V) :- call(_, B), field(B, K, V), K = ("@id"; "@type"; method).'
    assert set(seen(agent_of(rules, fast=fast), body)) == set(body.values())
    agent = agent_of(DATA + "saw(it(I), B) :- call(I, B).", tmp_path / "s.db", fast=fast)
    for _ in range(2):
        assert seen(agent, body) == [body]
    agent.close()
    assert oat("replay", tmp_path / "s.db", "--check").exit_code == 0


@pytest.mark.parametrize(
    "rules", ["a :- field(_, _, _).", 'a :- glob("a", "*").', 'table("parts.csv", part(code)).']
)
def test_check_names_the_library_that_is_not_included(write, rules):
    assert '#include "oat/data.lp"' in oat("check", write("a.lp", rules)).output


def test_without_the_library_rules_see_what_they_saw(agent_of):
    agent = agent_of("proposition(call(body)). proposition(saw(value)). saw(it(I), B) :- call(I, B).")
    assert seen(agent, {"a": 1}) == ["object"]
    assert seen(agent, ["b", None, "a", "b"]) == [["a", "b"]]


def test_the_deepest_data_costs_little_and_survives_a_restart(agent_of, tmp_path):
    body = "leaf"
    for level in range(60):
        body = [body, "x"] if level % 2 else {"k": body}
    rules = DATA + "standing(call). saw(it(I), yes) :- call(I, _), field(_, k, leaf)."
    agent = agent_of(rules, tmp_path / "s.db")
    assert seen(agent, body) == ["yes"]
    agent.close()
    assert seen(agent_of(rules, tmp_path / "s.db"), 1) == ["yes", "yes"]


@both_paths
@pytest.mark.parametrize(
    ("test", "yes", "no"),
    [
        ('starts_with(T, "del")', "delete_file", "undelete"),
        ('ends_with(T, ".py")', "a b.py", "a.pyc"),
        ('contains(T, "rm -rf")', "sudo rm -rf x", "rm x"),
        ('glob(T, "db-?.*")', "db-1.eu", "db-12.eu"),
        ('matches(T, "^(a+)+$")', "aaa", "a" * 5000 + "!"),
        ('not matches(T, "(?i)secret")', "open", "SECRET"),
        ('within_folder(T, "/srv/app")', "/srv/app/a/../b", "/srv/app/../application"),
        ('within_folder(T, ".")', "a/b", "a/../../b"),
        ('earlier(T, "2041-03-01T12:00:00Z")', "2041-03-01T12:59:00+01:00", "1 Mar 2041 12:00"),
        ('earlier("2024-03-01", T)', "9999-12-31", "0001-01-01T00:00:00Z"),
        ('earlier(T, "17:00")', "2024-03-01T16:59:00Z", "2024-03-01T17:00:00Z"),
        ('earlier("9 am", T)', "2024-03-01T09:01:00Z", "2024-03-01T08:59:00Z"),
        ('earlier(T, "2024-03-14")', 20240313, 20240315),
        ('@seconds_between("2024-02-28", T) = 2 * 86400', "2024-03-01", "2024-03-02"),
        ("item(T, 1, N), @scaled(N, 2) > 1249", [12.5], ["12.49"]),
        ('@capture(T, "id=(\\\\w+)") = abc', "x id=abc y", "id=abd"),
        ("@lower(T) = drop", "DROP", "DRIP"),
        ("@length(T) = 2", "né", "abc"),
        ('1 = #count { X : item(T, X, I), starts_with(I, "a") }', ["ab", "b"], ["ab", "ab"]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_each_test_tells_its_cases_apart(agent_of, fast, test, yes, no):
    agent = agent_of(DATA + f"saw(it(Id), yes) :- call(Id, T), {test}.", fast=fast)
    assert (seen(agent, yes), seen(agent, no)) == (["yes"], [])


def test_now_compares_with_a_date(agent_of):
    agent = agent_of(DATA + "saw(left(I), @seconds_between(Now, Due)) :- call(I, Due), now(Now).")
    assert seen(agent, "2050-01-01T01:00:00Z", time="2050-01-01T00:59:00Z") == [60]


@both_paths
@pytest.mark.parametrize(
    ("test", "body", "cause"),
    [
        ('contains(T, "rm")', ["rm"], "contains: a list, an object or an id is not text"),
        ('matches("a", T)', "(", "not an RE2 regular expression"),
        ('earlier(T, "2024-01-01")', "soon", 'cannot read "soon" as a time'),
        ("@scaled(T, 9) > 0", 5, "overflow"),
        ("@scaled(T, 0) > 0", "NaN", "not a number"),
    ],
)
def test_a_test_that_cannot_be_judged_is_a_fault_at_its_line(agent_of, fast, test, body, cause):
    agent = agent_of(DATA + f"saw(it(Id), yes) :- call(Id, T), {test}.", fast=fast)
    with pytest.raises(Fault, match=rf"agent.lp:2: .*{cause}"):
        seen(agent, body)


def test_a_term_called_object_stops_loading_and_a_predicate_does_not(agent_of):
    rules = '#include "oat/data.lp".\nobject(ball).\ncandidate(take(THING)) :- object(X).'
    agent_of(rules.replace("THING", "X"))
    with pytest.raises(Fault, match="agent.lp:3.*give this term another name"):
        agent_of(rules.replace("THING", "object(X)"))


def test_an_authors_own_predicate_is_not_taken_for_a_test(agent_of):
    agent = agent_of(DATA + "contains(box, toy). saw(it(I), X) :- call(I, B), contains(B, X).")
    assert seen(agent, "box") == ["toy"]


TABLE = DATA + 'table("parts.csv", part(text(code), decimal(unit_price, 2), optional(number(stock)))).\n'


@pytest.mark.parametrize(
    "text",
    [
        'Stock,Code,Unit price\n3,007,1.5\n,"a ""b",2\n',
        '\ufeffParts list\r\n\r\nCode;Unit Price;Stock\r\n007;1,50;3\r\n;;\r\n"a ""b";2\r\n',
    ],
)
def test_a_table_loads_as_typed_facts(write, text):
    write("shop/parts.csv", text)
    rules = TABLE + "saw(a(C), X) :- part(C, P, S), X = (P; S), call(_, X)."
    with Agent(write("shop/agent.lp", rules)) as agent:
        assert [seen(agent, value) for value in (150, 200, 3, 7)] == [[150], [200], [3], []]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("code,unit_prize,stock\na,1,1\n", "agent.lp:2: parts.csv has no column unit_price; did you mean"),
        (
            "code,unit_price,stock\na,1,1\nb,n/a,1\n",
            "parts.csv:3: the role unit_price of part must be a number",
        ),
    ],
)
def test_a_table_that_does_not_fit_names_the_place(write, text, cause):
    write("shop/parts.csv", text)
    with pytest.raises(Fault, match=cause):
        Agent(write("shop/agent.lp", TABLE))


def test_a_column_of_dates_settles_the_order_of_day_and_month(write):
    write("shop/due.csv", "Code,Due\na,01/04/2024\nb,25/03/2024\nc,\n")
    rules = 'table("due.csv", bill(code, time(due))). saw(a(C), C) :- bill(C, D), call(_, T), earlier(D, T).'
    with Agent(write("shop/agent.lp", DATA + rules)) as agent:
        assert [seen(agent, day) for day in ("2024-03-30", "2024-04-02")] == [["b"], ["a", "b"]]
