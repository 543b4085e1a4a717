"""The caller's side of the solver process."""

import subprocess
import sys


def run(script):
    return subprocess.run([sys.executable, "-c", script], check=True, capture_output=True, timeout=60).stdout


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
    run(script)


def test_a_child_that_is_forked_while_another_thread_solves_can_run(write):
    slow = write("slow.lp", "n(1..1500) :- not did(_, _). never :- n(X), n(Y), n(Z), X + Y + Z < 0.")
    quick = write("quick.lp", "candidate(go). attachment(a, b, 1). effect(go, a, b, 1, x).")
    script = f"""
import gc, os, signal, threading, time
from oat_asp import Agent
busy, idle = Agent({str(slow)!r}, fast=False, timeout=5), Agent({str(quick)!r}, fast=False)
threading.Thread(target=busy.step, daemon=True).start()
time.sleep(0.1)
if not os.fork():
    signal.alarm(20)
    print(idle.step().primary.type, gc.isenabled(), flush=True)
    os._exit(0)
os.wait()
from oat_asp.solver import client
client._shared.process.kill()
os._exit(0)
"""
    assert run(script) == b"go True\n"


def test_a_system_that_refuses_the_memory_limit_still_runs_and_stops_a_runaway(write):
    rules = write("a.lp", "proposition(go). n(0) :- go(_). n(X + 1) :- n(X), X >= 0.")
    script = f"""
from oat_asp import Agent, Fault
from oat_asp.solver import client
client._START = '''import resource
def refuse(kind, limits):
    if kind == resource.RLIMIT_AS:
        raise ValueError("current limit exceeds maximum limit")
resource.setrlimit = refuse
''' + client._START
agent = Agent({str(rules)!r}, fast=False, memory_mb=128, timeout=50)
print(agent.step().primary.type)
try:
    agent.step("(:go)")
except Fault as fault:
    print(fault.cause)
"""
    assert run(script).startswith(b"silence\ngrounding passed its memory cap of 128 MB")
