"""The caller's side of the solver process."""

import subprocess
import sys


def test_the_caller_never_imports_clingo(write):
    rules = write("a.lp", "candidate(go). attachment(a, b, 1). effect(go, a, b, 1, x). :- do(go), do(stop).")
    script = f"""
import sys
from click.testing import CliRunner
from oat_asp import Agent
from oat_asp.cli import main
store = {str(rules.with_suffix(".db"))!r}
with Agent({str(rules)!r}, store) as agent:
    agent.step()
assert CliRunner().invoke(main, ["why-not", store, "1", "stop"]).exit_code == 0
CliRunner().invoke(main, ["check", {str(rules)!r}], catch_exceptions=False)
assert "clingo" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
