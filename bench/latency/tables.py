"""A run's results as the Markdown tables of docs/performance.md."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from bench.latency.races import ENGINES, OURS, PLAIN
from bench.latency.trials import DEADLINE

Results = dict[str, Any]
_WORKLOADS = {
    "new": "Pick one, all new",
    "drift": "Pick one, standing, 1% replaced",
    "bundles": "Bundles",
    "guardrails": "Bundles, guardrails",
}


def table(headings: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    names = list(headings)
    lines = [names, ["---"] * len(names), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def figure(value: float) -> str:
    """To three significant digits."""
    return f"{float(f'{value:.3g}'):,g}"


def find(results: Results, workload: str, candidates: int, percepts: int | None = None) -> Any:
    wanted = workload, candidates, percepts or candidates
    return next(
        race
        for race in results["races"]
        if (race["workload"], race["candidates"], race["percepts"]) == wanted
    )


def _over(race: Any, peer: str) -> float:
    return float(race["engines"][OURS]["p50"] / race["engines"][peer]["p50"])


def _race_targets(results: Results) -> Iterator[tuple[str, float, float]]:
    wanted = [("new", size, PLAIN, most) for size, most in ((10, 0.3), (100, 0.2), (1000, 0.2))]
    wanted += [("drift", 1000, peer, 1) for peer in ("CLIPS", "Soar")]
    wanted += [(workload, size, "CLIPS", 3) for workload in ("bundles", "guardrails") for size in (100, 1000)]
    for workload, size, peer, most in wanted:
        if peer in (race := find(results, workload, size))["engines"]:
            yield f"{_WORKLOADS[workload]}, {size:,}, over {peer}", _over(race, peer), most


def _targets(results: Results) -> Iterator[tuple[str, float, float]]:
    yield from _race_targets(results) if "races" in results else ()
    for each in results.get("command", ()):
        yield f"Pick one through `oat run`, {each['size']:,}, over {PLAIN}", each[OURS] / each[PLAIN], 0.3
    if found := results.get("standing"):
        yield "Ten readings replaced, among 10,000 over 1,000", found["10000"] / found["1000"], 1.5
    if found := results.get("history", {}).get("sentry"):
        yield "The same change, with 1,000 cycles of history over 100", found["1000"] / found["100"], 1.5
    if found := results.get("deadline"):
        yield "A 50 ms deadline, p99 over the deadline", found["p99"] / 1000 / DEADLINE, 1.2
    for agent in results.get("stores", ()):
        yield f"`{agent['agent']}` with a store, over without", agent["store"] / agent["memory"], 1.3
    if found := results.get("start_up"):
        yield "`oat run crossing`, over importing its libraries", found["run"] / found["imports"], 5
    if found := results.get("longevity"):
        span = f"{found['cycles']:,} stored cycles over {found['cycles'] // 10:,}"
        yield f"Time a cycle, at {span}", found["ms"]["late"] / found["ms"]["early"], 1.2
        yield f"Resident memory, up to {span}", found["mb"]["late"] / found["mb"]["early"], 1.2


def _races(results: Results) -> str:
    names = [each.name for each in ENGINES]
    rows = []
    for race in results["races"]:
        times = {name: found["p50"] for name, found in race["engines"].items()}
        cells = [figure(times[name]) if name in times else "" for name in names]
        quickest = names.index(min(times, key=times.__getitem__))
        cells[quickest] = f"**{cells[quickest]}**"
        sizes = [f"{race[key]:,}" for key in ("candidates", "percepts")]
        rows.append([_WORKLOADS[race["workload"]], *sizes, *cells, figure(race["engines"][OURS]["p99"])])
    return table(["Median ms", "Candidates", "Percepts", *names, f"{OURS} p99"], rows)


def _proofs(results: Results) -> str:
    rows = [
        [
            _WORKLOADS[race["workload"]],
            f"{race['candidates']:,}",
            f"{race['binding']:.0%}" if "binding" in race else "",
            *(
                f"{race['engines'][name]['proved']:.0%} of {race['engines'][name]['cycles']}"
                for name in (OURS, PLAIN)
            ),
        ]
        for race in results["races"]
        if race["workload"] in ("bundles", "guardrails")
    ]
    return table(["Work", "Candidates", "Guardrail binds", f"Proved, {OURS}", f"Proved, {PLAIN}"], rows)


def _agents(results: Results) -> str:
    rows = []
    for each in results["agents"]:
        before, wanted = each.get("earlier"), each["target"]
        verdict = (
            ""
            if not before or not wanted
            else f"{wanted}, {'met' if before >= wanted * each['now'] else '**missed**'}"
        )
        then = [figure(before), figure(before / each["now"])] if before else ["", ""]
        rows.append([each["work"], figure(each["now"]), *then, verdict])
    return table(["Mean ms a cycle", "Now", "Commit 11d3490", "Times as fast", "Target"], rows)


def _singles(results: Results) -> Iterator[list[str]]:
    if found := results.get("deadline"):
        shares = f"{found['decided']:.0%} had a bundle, of {found['loads']:.1f} actions on average; "
        shares += f"{found['proved']:.0%} proved"
        yield ["50 ms deadline", f"p50 {figure(found['p50'])} ms, p99 {figure(found['p99'])} ms; {shares}"]
    if found := results.get("start_up"):
        yield [
            "Start-up",
            f"`oat run crossing` {figure(found['run'])} ms; the imports {figure(found['imports'])} ms",
        ]
    for rules, label in (
        ("sentry", "A window that rules look things up in"),
        ("historian", "A window that rules count through"),
    ):
        if found := results.get("history", {}).get(rules):
            yield [label, "; ".join(f"{int(n):,} cycles {figure(ms)} ms" for n, ms in found.items())]
    if found := results.get("longevity"):
        for when, label in (("early", f"{found['cycles'] // 10:,}"), ("late", f"{found['cycles']:,}")):
            times = f"median {figure(found['ms'][when])} ms, mean {figure(found['mean_ms'][when])} ms"
            yield [f"{label} stored cycles", f"{times}; {figure(found['mb'][when])} MB resident"]
        yield ["Size of that store", f"{found['bytes_a_cycle']:,.0f} bytes a cycle"]


def tables(results: Results) -> dict[str, str]:
    """By the name of their place in the page."""
    verdicts = [
        [label, figure(ratio), f"{most:g}", "met" if ratio <= most else "**missed**"]
        for label, ratio, most in _targets(results)
    ]
    found = {"machine": results["machine"], "targets": table(["Ratio", "Measured", "At most", ""], verdicts)}
    if "races" in results:
        found |= {"races": _races(results), "proofs": _proofs(results)}
    if "agents" in results:
        found["agents"] = _agents(results)
    return found | {"singles": table(["Trial", "Result"], _singles(results))}
