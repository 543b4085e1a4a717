"""Where speech is to be delivered: `[webhooks]` in settings.toml, and `--webhook`."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from typing import Any

import httpx
from attrs import field, frozen

from oat_asp.cycle.loop import Loop
from oat_asp.errors import Fault
from oat_asp.notation.safe import excerpt
from oat_asp.runtime.society.messages import Message
from oat_asp.solver.lexicon import lexicon
from oat_asp.spelling import likely_typo

EVERYONE = "*"
_KEYS = ("url", "url_variable", "token_variable")


@frozen
class Webhook:
    """The speech of one agent, or with no `sender` of all, to one hearer. Its address may be a secret."""

    sender: str | None
    hearer: str
    url: str = field(repr=False)
    token: str | None = field(default=None, repr=False)

    @property
    def name(self) -> str:
        return self.hearer if self.sender is None else f"{self.sender}:{self.hearer}"

    def takes(self, message: Message) -> bool:
        return self.sender in (None, message.sender) and self.hearer in (EVERYONE, message.to)


def read_webhooks(loops: Mapping[str, Loop], flags: Iterable[str]) -> list[Webhook]:
    """A flag replaces what settings give for the same hearer."""
    flagged: list[Webhook] = []
    for flag in flags:
        hearer, _, url = flag.partition("=")
        if not url or not hearer or "/" in hearer:
            raise Fault("write --webhook as HEARER=URL, such as Operator=http://127.0.0.1:9000/page")
        if any(hook.hearer == hearer for hook in flagged):
            raise Fault(f"--webhook names {excerpt(hearer)} twice")
        flagged.append(_webhook(None, hearer, url))
    hooks = list(flagged)
    for agent, loop in loops.items():
        try:
            for hearer, entry in loop.settings.tables.get("webhooks", {}).items():
                if not any(hook.hearer == hearer for hook in flagged):
                    hooks.append(_webhook(agent if len(loops) > 1 else None, hearer, entry))
        except Fault as fault:
            raise fault.at(str(loop.path / "settings.toml"), None) from None
    _check_hearers(loops, hooks)
    return hooks


def _check_hearers(loops: Mapping[str, Loop], hooks: list[Webhook]) -> None:
    """A hearer may come from input, so only a name that just misses one in the rules is refused."""
    lexicons = (loop.solver.call(lexicon) for loop in loops.values() if hooks)
    names = {name for each in lexicons for name in (*each.names, *each.constants)}
    for hook in hooks:
        if hook.hearer not in names and (meant := likely_typo(hook.hearer, filter(str.istitle, names))):
            raise Fault(
                f"the rules have no hearer {excerpt(hook.hearer)} for a webhook; did you mean {meant}?"
            )


def _webhook(sender: str | None, hearer: str, entry: object) -> Webhook:
    table: dict[str, Any] = entry if isinstance(entry, dict) else {"url": entry}
    which = f"the webhook of {excerpt(hearer)}"
    if table.keys() - set(_KEYS) or not all(isinstance(each, str) for each in table.values()):
        raise Fault(f"{which} must be a URL in quotes, or a table of texts among {', '.join(_KEYS)}")
    if ("url" in table) == ("url_variable" in table):
        raise Fault(f"{which} needs either url or url_variable")
    found = {key: os.environ.get(table[key], "").strip() for key in _KEYS[1:] if key in table}
    for key, value in found.items():
        if not value:
            raise Fault(f"{which} needs the environment variable {excerpt(table[key])}, which is not set")
    url, token = found.get("url_variable") or table["url"], found.get("token_variable")
    if not _is_web_address(url):
        raise Fault(f"{which} needs a whole URL that starts with http:// or https://")
    if token and not re.fullmatch("[!-~]+", token):
        raise Fault(f"the token for {which} must be ASCII, with no space")
    return Webhook(sender, hearer, url, token)


def _is_web_address(url: str) -> bool:
    try:
        parsed = httpx.URL(url)
        return parsed.scheme in ("http", "https") and bool(parsed.host) and 0 <= (parsed.port or 0) < 2**16
    except (httpx.InvalidURL, ValueError):
        return False
