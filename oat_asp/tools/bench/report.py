"""A run of `oat bench` as text, and beside a saved one."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from oat_asp.errors import Fault
from oat_asp.shipped import RULES
from oat_asp.tools.bench.measure import FORMAT, PERCENTILES

_ROWS = {
    "cycle": "whole cycle",
    "outer": "sensors, ids, record",
    "sense": "internal sensing",
    "exchange": "feeding the solver",
    "observe": "Observe",
    "orient": "Orient",
    "decide": "Decide",
    "act": "Act",
    "lift": "lifting",
    "ground": "all grounding",
    "solve": "all solving",
}
_KEYS = [f"p{rank}" for rank in PERCENTILES]


def read_saved(path: str) -> dict[str, dict[str, float]]:
    """The percentiles of a run that was saved as JSON."""
    try:
        saved = json.loads(Path(path).read_text(encoding="utf-8-sig"))
        if saved["format"] != FORMAT:
            raise Fault(f"this run has format {saved['format']!r}, and this release reads {FORMAT}", path)
        return {
            name: {key: float(saved["ms"][name][key]) for key in _KEYS} for name in {"cycle", *saved["ms"]}
        }
    except OSError as error:
        raise Fault(f"cannot read the saved run: {error.strerror}", path) from None
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
        raise Fault("this is not a run that `oat bench --save` wrote", path) from None


def ratios(report: dict[str, Any], saved: dict[str, dict[str, float]]) -> dict[str, dict[str, float]]:
    """This run's times over the saved run's, for the rows that both have."""
    return {
        name: {key: round(row[key] / saved[name][key], 3) for key in _KEYS}
        for name, row in report["ms"].items()
        if name in saved and all(value > 0 for value in saved[name].values())
    }


def lines(report: dict[str, Any]) -> Iterator[str]:
    yield (
        f"{report['cycles']:,} cycles, {'with' if report['store'] else 'without'} a store, "
        f"fast paths {'on' if report['fast'] else 'off'}"
    )
    yield ""
    compared = report.get("ratios", {})
    heading = f"{'milliseconds':24}{'cycles':>8}" + "".join(f"{key:>10}" for key in _KEYS)
    yield heading + ("".join(f"{key + ' ratio':>11}" for key in _KEYS) if compared else "")
    for name, label in _ROWS.items():
        if row := report["ms"].get(name):
            figures = "".join(f"{row[key]:10.3f}" for key in _KEYS)
            changes = "".join(f"{compared[name][key]:10.2f}x" for key in _KEYS) if name in compared else ""
            yield from [""] * (name in ("outer", "ground"))
            yield f"{label:24}{row['cycles']:8,}{figures}{changes}"
    yield ""
    yield f"Proved optimal: {report['optimal']:.1%}. Blocked: {report['blocked']:.1%}."
    yield f"Loading: {report['load_ms']:g} ms. First cycle: {report['first_cycle_ms']:g} ms."
    yield "Peak memory: {agent:.0f} MB, and {solver:.0f} MB in the solver process.".format(
        **report["peak_mb"]
    )
    for fallback in report["detours"]:
        yield f"{fallback['share']:.1%} of cycles left the fast paths: {_short(fallback['reason'])}"
    if report["rules"]:
        yield ""
        yield "Costliest grounding, a cycle:"
    for rule in report["rules"]:
        yield f"{rule['ms']:9.3f} ms {rule['share']:6.1%}  {_short(rule['file'])}:{rule['line']}"


def _short(text: str) -> str:
    """Shipped files by the name under which they are included."""
    return text.replace(f"{RULES}/", "oat/")
