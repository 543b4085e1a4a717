"""The page: markup, style, script and data in one file that fetches nothing."""

from __future__ import annotations

import base64
import hashlib
import html
import json
from collections.abc import Mapping
from pathlib import Path
from string import Template
from typing import Any

_ASSETS = Path(__file__).parent / "assets"
_SCRIPTS = ("elements", "model", "detail", "conversation", "timeline", "scores", "commitments", "app")


def page(data: Mapping[str, Any], script: str = "") -> str:
    """A `script` follows the page's own, and starts it. Only then may the page connect to its origin."""
    sources = [*(_asset(f"{name}.js") for name in _SCRIPTS), script or "start();"]
    code, style = "(() => {\n'use strict';\n" + "\n".join(sources) + "})();", _asset("page.css")
    policy = [
        "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:",
        f"style-src {_digest(style)}",
        f"script-src {_digest(code)}",
        *(["connect-src 'self'"] if script else []),
    ]
    return Template(_asset("page.html")).substitute(
        policy="; ".join(policy),
        title=html.escape(data["title"]),
        style=style,
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        script=code,
    )


def _asset(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
