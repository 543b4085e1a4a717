from support import oat


def test_the_two_scripts_take_turns_from_commission_to_closure(tmp_path):
    played = oat("run", "review", "--store", tmp_path / "s", input="")
    assert [line.split()[0] for line in played.stdout.splitlines()].count("Coder") == 5
    ledger = oat("commitments", tmp_path / "s", "--all").stdout
    assert ("released" in ledger, "kept" in ledger) == (True, True)
