"""Saves a sensor's state before it runs, so that a refused cycle can leave the sensor as it was.

The state is what the sensor reaches through its attributes, its closure, its defaults and the globals that
it names: built-in containers, arrays and objects of the author's own classes. Objects of other libraries,
such as connections and queues, stand for the outside world and are left alone.
"""

from __future__ import annotations

import sys
from array import array
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from copy import copy
from functools import lru_cache, partial
from itertools import islice
from operator import is_
from pathlib import Path
from types import CellType, CodeType, FunctionType, MemberDescriptorType, MethodType, SimpleNamespace
from typing import Any

Undo = Callable[[], object]

NOT_THE_AUTHORS = (sys.base_prefix, sys.prefix, "<frozen", f"{Path(__file__).parents[1]}/")
_SCALARS = frozenset((int, float, str, bool, bytes, type(None)))
_LONG = 64
_REPLAYED = 64
_UNSET = object()


class Checkpoint:
    """A copy of one sensor's state, which is put back in place."""

    def __init__(self, sensor: Callable[..., object]) -> None:
        self._home = str(getattr(sensor, "__module__", "")).partition(".")[0]
        self._tables: list[tuple[dict[Any, Any], dict[Any, Any]]] = []
        self._sequences: list[tuple[Any, Any]] = []
        self._variables: list[tuple[Any, str, object]] = []
        self._arrays: list[Undo] = []
        self._undos: list[Undo] | None = None
        waiting: list[object] = [sensor, type(sensor).__call__]
        seen = set()
        for each in waiting:
            if type(each) not in _SCALARS and id(each) not in seen:
                seen.add(id(each))
                waiting += self._save(each)

    def mark(self) -> None:
        """Notes what the sensor has just changed. What other threads change later is not undone."""
        undos = self._arrays[:]
        for owner, name, old in self._variables:
            if _read(owner, name) is not old:
                undos.append(partial(_write, owner, name, old))
        for table, before in self._tables:
            if table.keys() != before.keys() or not all(map(is_, table.values(), before.values())):
                undos.append(partial(_restore_table, table, before, table.copy()))
        for items, before in self._sequences:
            if len(items) != len(before) or not all(map(is_, items, before)):
                undos.append(partial(_restore_items, items, before, len(items)))
        self._undos = undos

    def restore(self) -> None:
        if self._undos is None:
            self.mark()
        for undo in self._undos or ():
            undo()

    def _save(self, thing: Any) -> Iterable[object]:
        """Copies one level of an object, and returns what it holds."""
        if isinstance(thing, list | deque | set | array | bytearray):
            self._sequences.append((thing, before := copy(thing)))
            # A long series that begins and ends with plain values is taken to hold nothing else.
            if isinstance(thing, set) or len(thing) < _LONG:
                return before
            return () if _SCALARS.issuperset((type(thing[0]), type(thing[-1]))) else before
        if isinstance(thing, dict):
            self._tables.append((thing, table := thing.copy()))
            return table.values()
        if isinstance(thing, tuple):
            return thing
        if isinstance(thing, MethodType):
            return thing.__self__, thing.__func__
        if isinstance(thing, partial):
            return thing.func, thing.args, thing.keywords
        if isinstance(thing, CellType):
            return self._variables_of(thing, ["cell_contents"])
        if isinstance(thing, FunctionType) and self._is_authors(thing.__module__):
            named = [name for name in _names(thing.__code__) if name in thing.__globals__]
            held = thing.__closure__, thing.__defaults__, thing.__kwdefaults__, thing.__dict__
            return [*held, *self._variables_of(thing.__globals__, named)]
        kind: type = type(thing)
        if kind.__name__ == "ndarray" and thing.flags.writeable:
            self._arrays.append(partial(thing.__setitem__, ..., thing.copy()))
        elif kind is SimpleNamespace or self._is_authors(kind.__module__):
            return [getattr(thing, "__dict__", None), *self._variables_of(thing, _slots(kind))]
        return ()

    def _variables_of(self, owner: object, names: Iterable[str]) -> list[object]:
        saved = [(owner, name, _read(owner, name)) for name in names]
        self._variables += saved
        return [value for _, _, value in saved]

    def _is_authors(self, module: str) -> bool:
        return _is_authors(module, self._home)


class Journal:
    """The state of a `replayable` sensor, as a checkpoint from time to time and the situations since."""

    def __init__(self, sensor: Callable[[Any], object]) -> None:
        self._sensor = sensor
        self._checkpoint = Checkpoint(sensor)
        self._shown: list[object] = []
        self._kept = 0

    def before(self, situation: object) -> Journal:
        """Returns a journal that restores the sensor to how it is now, before it is shown this situation."""
        journal = self if len(self._shown) < _REPLAYED else Journal(self._sensor)
        journal._kept = len(journal._shown)
        journal._shown.append(situation)
        return journal

    def mark(self) -> None:
        """No other thread changes a replayable sensor, so there is nothing to note."""

    def restore(self) -> None:
        del self._shown[self._kept :]
        self._checkpoint.mark()
        self._checkpoint.restore()
        for situation in self._shown:
            with suppress(Exception):
                found = self._sensor(situation)
                deque(found if isinstance(found, Iterator) else (), maxlen=0)


@lru_cache(maxsize=1024)
def _is_authors(module: str | None, home: str) -> bool:
    """Whether a module is neither Python's, nor ours, nor an installed package other than the sensor's."""
    package = (module or "").partition(".")[0]
    if package == "oat_asp" or package in sys.stdlib_module_names:
        return False
    file = getattr(sys.modules.get(module or ""), "__file__", None) or ""
    return package == home or package.startswith("oat_agent_") or not file.startswith(NOT_THE_AUTHORS)


@lru_cache(maxsize=1024)
def _names(code: CodeType) -> frozenset[str]:
    inner = (_names(each) for each in code.co_consts if isinstance(each, CodeType))
    return frozenset(code.co_names).union(*inner)


@lru_cache(maxsize=1024)
def _slots(kind: type) -> list[str]:
    members = (each for base in kind.__mro__ if "__slots__" in vars(base) for each in vars(base).items())
    return [name for name, member in members if isinstance(member, MemberDescriptorType)]


def _read(owner: Any, name: str) -> object:
    try:
        return owner[name] if type(owner) is dict else object.__getattribute__(owner, name)
    except (LookupError, AttributeError, ValueError):
        return _UNSET


def _write(owner: Any, name: str, value: object) -> None:
    if type(owner) is dict:
        owner[name] = value
    elif value is not _UNSET:
        object.__setattr__(owner, name, value)
    else:
        with suppress(AttributeError):
            object.__delattr__(owner, name)


def _restore_table(table: dict[Any, Any], before: dict[Any, Any], after: dict[Any, Any]) -> None:
    later = {key: value for key, value in table.items() if after.get(key, _UNSET) is not value}
    table.clear()
    for key, value in (*before.items(), *later.items()):
        table[key] = value


def _restore_items(items: Any, before: Any, length: int) -> None:
    if isinstance(items, set):
        items.intersection_update(before)
        items.update(before)
        return
    later = list(islice(items, length, None))
    if isinstance(items, deque):
        items.clear()
    else:
        del items[:]
    items.extend([*before, *later])
