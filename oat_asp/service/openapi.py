"""The OpenAPI description: the table of routes, with the words and schemas of openapi.toml."""

from __future__ import annotations

import tomllib
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any

from oat_asp.service.calls import Route


def describe(routes: Iterable[Route]) -> dict[str, Any]:
    written = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    paths: dict[str, dict[str, Any]] = {}
    for route in routes:
        paths.setdefault(route.path, {})[route.method.lower()] = _operation(route, written)
    return {
        "openapi": "3.1.0",
        "info": written["info"] | {"version": version("oat-asp")},
        "paths": paths,
        "webhooks": {"speech": {"post": _delivery(written["delivery"])}},
        "components": {
            "schemas": _linked(written["schemas"]),
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(route: Route, written: dict[str, Any]) -> dict[str, Any]:
    own = written["routes"][f"{route.method} {route.path}"]
    names = [*route.parameters, *own.get("headers", ())]
    refusals = {"403", "422", *own.get("refusals", ())}
    refusals |= {"401"} if route.right is not None else set()
    refusals |= {"429", "500", "503"} if own.get("queued", True) else set()
    refusals |= {"400", "408", "413", "415"} if route.body else set()
    gives = _content(own.get("gives"), own.get("media", "application/json"))
    responses = {status: {"description": text, **gives} for status, text in own["answers"].items()}
    for status in sorted(refusals):
        responses[status] = {"description": written["refusals"][status], **_content("Error")}
    operation = {
        "operationId": route.handler.__name__,
        "summary": own["summary"],
        "parameters": [{"name": name, "in": "query", **written["parameters"][name]} for name in names],
        "responses": responses,
        "security": [] if route.right is None else [{"token": [route.right] if route.right else []}, {}],
    }
    return operation | ({"requestBody": {"required": True, **_content(own["takes"])}} if route.body else {})


def _delivery(own: dict[str, Any]) -> dict[str, Any]:
    responses = {"2XX": {"description": own["answer"]}}
    return {"summary": own["summary"], "requestBody": _content("Delivery"), "responses": responses}


def _content(schema: str | None, media: str = "application/json") -> dict[str, Any]:
    return {"content": {media: {"schema": _linked({"is": schema} if schema else {"type": "string"})}}}


def _linked(node: Any) -> Any:
    """In the file, `is = "Name"` refers to a schema."""
    if isinstance(node, list):
        return [_linked(each) for each in node]
    if not isinstance(node, dict):
        return node
    link = {"$ref": f"#/components/schemas/{node['is']}"} if "is" in node else {}
    return link | {key: _linked(value) for key, value in node.items() if key != "is"}
