import pytest

POLICY = """
#include "oat/guard.lp".
permitted(Call) :- tool_call(Call, Tool, _), Tool != "unknown".
forbidden(Call, "Stay in /work.") :- argument(Call, path, Path), not within_folder(Path, "/work").
forbidden(Call, too_many(N)) :-
    tool_call(Call, "refund", _), N = #count { Id : past(allowed_call(Id, "refund", _), _) }, N >= 3.
phrase(too_many, plain, "There have been {arg1} refunds.").
forbidden(Call, "You have read a secret.") :-
    tool_call(Call, "send", _), past(tool_result(_, "read", _, _, Text, _), _), contains(Text, "SECRET").
needs_approval(Call, "Deleting cannot be undone.") :- tool_call(Call, "delete", _).
stakes(Call, Amount / 10, "It is a large sum.") :- tool_call(Call, "pay", _), argument(Call, amount, Amount).
"""


@pytest.fixture
def policy(write):
    return write("policy.lp", POLICY)
