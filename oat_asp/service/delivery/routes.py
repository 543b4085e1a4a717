"""Where speech is to be delivered: `--webhook` and `--notify`, and their tables in settings.toml."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.util import find_spec

from attrs import evolve, field, frozen

from oat_asp.config import TEXT, from_table
from oat_asp.cycle.loop import Loop
from oat_asp.errors import Fault
from oat_asp.extensions.delivery import DELIVERY
from oat_asp.notation.safe import excerpt
from oat_asp.runtime.base import Runtime
from oat_asp.service.delivery.transport import Transport
from oat_asp.service.delivery.webhook import Webhook
from oat_asp.solver.lexicon import lexicon
from oat_asp.solver.lint.hearers import hearers
from oat_asp.spelling import likely_typo

EVERYONE = "*"
# Each flag, with its table of settings and an example of its value.
_KINDS = {
    "webhook": ("webhooks", "Operator=http://127.0.0.1:9000/page"),
    "notify": ("notify", "Operator=slack://TOKEN_A/TOKEN_B/TOKEN_C"),
}


@frozen
class Route:
    """The speech of one agent, or with no `sender` of all, to one hearer through one channel.

    The `name` is its key in the outbox, and is shown where its address, which may be a secret, is not.
    """

    name: str
    sender: str | None
    hearer: str
    transport: Transport = field(repr=False)

    def takes(self, sender: str, to: str) -> bool:
        return self.sender in (None, sender) and self.hearer in (EVERYONE, to)


@frozen
class _Address:
    url: str | None = field(default=None, validator=TEXT, repr=False)
    url_variable: str | None = field(default=None, validator=TEXT)
    token_variable: str | None = field(default=None, validator=TEXT)


def read_routes(loops: Mapping[str, Loop], **flags: Iterable[str]) -> list[Route]:
    """The routes of the flags `webhook` and `notify`, and those of the settings that no flag replaces."""
    routes: list[Route] = []
    for kind, (table, _) in _KINDS.items():
        flagged = list(_flagged(kind, flags.get(kind, ())))
        routes += flagged
        for agent, loop in loops.items():
            try:
                for hearer, entries in loop.settings.tables.get(table, {}).items():
                    if all(route.hearer != hearer for route in flagged):
                        sender = agent if len(loops) > 1 else None
                        listed = entries if isinstance(entries, list) else [entries]
                        routes += [_route(kind, sender, hearer, entry) for entry in listed]
            except Fault as fault:
                raise fault.at(str(loop.path / "settings.toml"), None) from None
    _check_hearers(loops, routes)
    return list(_numbered(routes))


def routes_to(routes: Sequence[Route], sender: str, to: str) -> list[Route]:
    """The routes by which a hearer is reached. One for everyone counts only if they have no other."""
    taking = [route for route in routes if route.takes(sender, to)]
    return [route for route in taking if route.hearer == to] or taking


def unrouted_hearers(runtime: Runtime, routes: Sequence[Route]) -> set[str]:
    """The people whom an agent could address and no route reaches.

    With no route at all, only the hearers of an agent that asks about its deliveries are worth a word.
    """
    return {
        hearer
        for agent, loop in runtime.loops.items()
        if routes or DELIVERY in loop.schema.standing
        for hearer in runtime.people or loop.solver.call(hearers)
        if hearer not in runtime.loops and not routes_to(routes, agent, hearer)
    }


def _flagged(kind: str, flags: Iterable[str]) -> Iterator[Route]:
    for flag in flags:
        hearer, _, url = flag.partition("=")
        if not url or not hearer or "/" in hearer:
            raise Fault(f"write --{kind} as HEARER=URL, such as {_KINDS[kind][1]}")
        yield _route(kind, None, hearer, url)


def _numbered(routes: Iterable[Route]) -> Iterator[Route]:
    seen: Counter[str] = Counter()
    for route in routes:
        seen[route.name] += 1
        yield evolve(route, name=f"{route.name}#{seen[route.name]}") if seen[route.name] > 1 else route


def _check_hearers(loops: Mapping[str, Loop], routes: list[Route]) -> None:
    """A hearer may come from input, so only a name that just misses one in the rules is refused."""
    lexicons = (loop.solver.call(lexicon) for loop in loops.values() if routes)
    names = {name for each in lexicons for name in (*each.names, *each.constants)}
    for route in routes:
        if route.hearer not in names and (meant := likely_typo(route.hearer, filter(str.istitle, names))):
            raise Fault(f"the rules have no hearer {excerpt(route.hearer)}; did you mean {meant}?")


def _route(kind: str, sender: str | None, hearer: str, entry: object) -> Route:
    name = hearer if sender is None else f"{sender}:{hearer}"
    try:
        if not isinstance(entry, str | dict):
            raise Fault("give a URL in quotes, or a table with url or url_variable")
        address = from_table(_Address, entry if isinstance(entry, dict) else {"url": entry})
        if (address.url is None) == (address.url_variable is None):
            raise Fault("give either url or url_variable")
        url, token = _variable(address.url_variable) or str(address.url), _variable(address.token_variable)
        if kind == "webhook":
            if token and not re.fullmatch("[!-~]+", token):
                raise Fault("the token must be ASCII, with no space")
            return Route(name, sender, hearer, Webhook(url, token))
        if token:
            raise Fault("its token goes in its URL, so use url_variable")
        if not find_spec("apprise"):
            raise Fault("this needs the notify extra; in the project's folder, run: pip install '.[notify]'")
        from oat_asp.service.delivery.notifier import Notifier

        notifier = Notifier(url)
        return Route(f"{name}/{notifier.service}", sender, hearer, notifier)
    except Fault as fault:
        raise Fault(f"the {kind} route of {excerpt(hearer)}: {fault.cause}") from None


def _variable(name: str | None) -> str | None:
    if name is None:
        return None
    if value := os.environ.get(name, "").strip():
        return value
    raise Fault(f"it needs the environment variable {excerpt(name)}, which is not set")
