"""The shipped society `team`."""

import shutil

from support import oat

from oat_asp.shipped import EXAMPLES


def moves(text):
    """Each line of speech as "Speaker>Hearer move", and each piece of work as "work"."""
    found = []
    for line in text.splitlines():
        speaker, _, hearer, move = line.partition(":")[0].split()[:4]
        found.append("work" if speaker.startswith("(") else f"{speaker}>{hearer} {move.strip('()')}")
    return found


def test_a_task_passes_three_gates_and_a_backtrack_over_two_runs(tmp_path):
    store = tmp_path / "store"
    first = oat(
        "run", "team", "-", "--store", store, input="commission migration\nan hour\napprove\napprove\n"
    )
    assert moves(first.stdout) == [
        *("Operator>Lead commission", "Lead>Operator ask", "Operator>Lead answer"),
        *("Lead>Operator propose", "Operator>Lead approve") * 2,
        *("Lead>Admin request", "Admin>Lead promise", "work", "Admin>Lead revoke"),
        *("Lead>Operator replan", "Lead>Operator propose"),
    ]
    assert 'given: "an hour"' in first.stdout and "passes the planning gate" in first.stderr
    second = moves(oat("run", "team", "-", "--store", store, input="approve\napprove\n").stdout)
    assert second[:3] == ["Operator>Lead approve", "Lead>Developer request", "Developer>Lead counter"]
    assert second[-2:] == ["Lead>Operator submit", "Operator>Lead approve"]
    assert sorted(oat("commitments", store, "--all").stdout.splitlines()) == [
        "Admin owed Lead replicate: revoked",
        "Admin owed Lead restore: kept",
        "Developer owed Lead dump: kept",
        "Lead owed Operator migration, on the terms dump_and_restore: kept",
        "Lead owed Operator migration, on the terms live_copy: released",
    ]


def test_a_lead_that_cares_more_for_the_operators_time_asks_no_question(tmp_path):
    lead = shutil.copytree(EXAMPLES / "team", tmp_path / "team") / "lead.lp"
    lead.write_text(
        lead.read_text().replace('attachment("Operator", near, 50)', 'attachment("Operator", near, 100)')
    )
    result = oat("run", lead.parent, "-", input="commission migration\n")
    assert moves(result.stdout) == ["Operator>Lead commission", "Lead>Operator propose"]
