"""A person's lines in a file, and how far they have been played."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterator

from oat_asp.errors import Fault
from oat_asp.notation.inputs import read_lines
from oat_asp.runtime.society.message_log import MessageLog

_COMMENT = re.compile(r"\s#\s.*")


def is_unplayed(post: MessageLog, name: str, path: str) -> bool:
    """Whether a manifest's script has lines left, and its person has not spoken in another way."""
    played = post.progress(f"script:{name}")
    return not post.progress(f"unscripted:{name}") and played < sum(1 for _ in read_lines(path))


class Script:
    """A manifest's script, or with `is_input` one from the command line, which starts over once it ends."""

    def __init__(self, post: MessageLog, name: str, path: str, is_input: bool) -> None:
        self._post, self._name, self.path, self._is_input = post, name, path, is_input
        where = hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()
        self._key = f"input:{name}:{where}" if is_input else f"script:{name}"
        self._lines = list(read_lines(path))
        self._number, self._digest = post.progress(self._key), hashlib.sha256()
        self._digest.update("".join(line.strip() for line in self._lines[: self._number]).encode())
        if is_input and self._number and post.progress(f"{self._key}:lines") != self._played:
            cause = f"its first {self._number} lines were played, and have since changed"
            raise Fault(f"{cause}; put the lines that are still to come in a new file", path)

    @property
    def _played(self) -> int:
        return int(self._digest.hexdigest()[:15], 16)

    def rest(self) -> Iterator[tuple[int, str]]:
        """Each line that has not been played, with its number and without its comment.

        A line counts as played once the next is asked for.
        """
        for line in self._lines[self._number :]:
            self._number += 1
            self._digest.update(line.strip().encode())
            yield self._number, _COMMENT.sub("", line)
            with self._post.transaction():
                self.keep_place()

    def keep_place(self) -> None:
        """Call it in the transaction that stores what the latest line said."""
        self._post.set_progress(self._key, self._number)
        if self._is_input:
            self._post.set_progress(f"{self._key}:lines", self._played)
        else:
            self._post.set_progress(f"unscripted:{self._name}", 0)

    def end(self) -> None:
        with self._post.transaction():
            self._post.set_progress(self._key, 0 if self._is_input else len(self._lines))
