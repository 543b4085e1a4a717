"""Makes the tokens of a society that has a program among its members."""

from __future__ import annotations

import json
import os
import secrets
from functools import partial
from pathlib import Path

from oat_asp.config import read_toml
from oat_asp.runtime.society.manifest import Manifest
from oat_asp.stream.database import reporting

FILE_NAME = "tokens.toml"
_PERSON = ["speak", "perceive", "inspect", "reload"]


def make_tokens(manifest: Manifest, folder: Path) -> Path:
    """The folder's file of tokens, which only its owner can read. Members that it lacks are added to it."""
    file = folder / FILE_NAME
    known = read_toml(file) if file.exists() else {}
    lines = [
        f'"{each.name}" = {{ token = "{secrets.token_hex(24)}", '
        f"may = {json.dumps(['speak'] if each.program else _PERSON)} }}\n"
        for each in manifest.members.values()
        if each.person and each.name not in known
    ]
    if lines:
        with reporting(file):
            # New lines go first, where they cannot fall inside a table that the user has added.
            text = "".join(lines) + (file.read_text(encoding="utf-8-sig") if known else "")
            draft = file.with_suffix(".new")
            with open(draft, "w", encoding="utf-8", opener=partial(os.open, mode=0o600)) as written:
                written.write(text)
                written.flush()
                os.fsync(written.fileno())
            draft.replace(file)
    return file
