import pytest

ASKER = """
proposition(wish(item)).
proposition(loan(item, lender, borrower, reason)).
attachment("Self", near, 100).
request(speak(To, request, loan(Item, To, "Self", Wish), plain), Wish) :-
    wish(Wish, Item), society_member(To, agent).
subordinate(S) :- request(S, _).
about(S, Wish) :- request(S, Wish).
thanks(speak(From, thanks, Asked, plain), Act) :-
    speech_act(Act, From, promise, loan(_, From, "Self", Wish), Asked), past(wish(Wish, _), _), did(Asked, _).
subordinate(S) :- thanks(S, _).
about(S, Act) :- thanks(S, Act).
in_response_to(S, Act) :- thanks(S, Act).
effect(S, "Self", near, 10, use) :- subordinate(S).
phrase(loan, plain, "{lender}, may {borrower} have the {item}?").
"""

LENDER = """
proposition(loan(item, lender, borrower, reason)).
proposition(parcel(number(grams))).
attachment("Self", near, 100).
answer(speak(From, promise, loan(Item, "Self", From, Why), plain), Act) :-
    speech_act(Act, From, request, loan(Item, "Self", From, Why), _), owns(Item).
answer(speak(From, welcome, Item, plain), Act) :-
    speech_act(Act, From, thanks, Asked, _), past(speech_act(Asked, _, request, loan(Item, _, _, _), _), _).
subordinate(S) :- answer(S, _).
about(S, Act) :- answer(S, Act).
in_response_to(S, Act) :- answer(S, Act).
effect(S, "Self", near, 10, kindness) :- answer(S, _).
phrase(loan, plain, "The {item} is yours.").
"""

MANIFEST = """
[members.Asker]
agent = "asker.lp"
input = "wishes.jsonl"

[members.Lender]
agent = "lender.lp"
facts = "owns(saw; axe)."

[members.Guest]
person = true
"""

WISHES = """\
[{"@type": "wish", "item": "saw"}]
[{"@type": "wish", "item": "axe"}]
[{"@type": "wish", "item": "yacht"}]
"""


@pytest.fixture
def lending(write):
    """A society in which one agent borrows tools from another, and a person looks on."""
    write("lending/asker.lp", ASKER)
    write("lending/lender.lp", LENDER)
    write("lending/wishes.jsonl", WISHES)
    return write("lending/society.toml", MANIFEST).parent
