SPLITTER = """
proposition(pot(number(shares))).
attachment("Self", now, 1).
candidate(pay(90 / Shares)) :- pot(_, Shares).
effect(A, "Self", now, 1, fairness) :- candidate(A).
"""


def test_a_served_agent_goes_on_and_runs_the_input_after_a_reload(serve, write):
    served = serve(write("splitter.lp", SPLITTER))
    assert not served.post("/situations", json={"@type": "pot", "shares": 0}).is_success
    assert served.ok("/situations", {"@type": "pot", "shares": 3})["primary"]["arg1"] == 30
    [waiting] = served.ok("/set-aside")
    assert waiting["input"]["propositions"] == [{"@type": "pot", "shares": 0}]
    assert len(served.post("/set-aside/retry").json()) == 1
    write("splitter.lp", SPLITTER.replace("/ Shares", "/ (Shares + 1)"))
    served.post("/reload")
    assert served.post("/set-aside/retry?number=1").json() == []
    assert "pay (90)" in served.ok("/why?id=last")["text"]
    assert served.post("/set-aside/retry?number=1").status_code == 422
