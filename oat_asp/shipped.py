"""Where the shipped rules and grammars are: inside the installed package, or beside it in a checkout."""

from os import PathLike, fspath
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE if (_PACKAGE / "rules").is_dir() else _PACKAGE.parent

RULES = _ROOT / "rules"
GRAMMARS = _ROOT / "grammars"
EXAMPLES = RULES / "examples"


def library_names() -> list[str]:
    """As `#include` takes them."""
    files = sorted(file.relative_to(RULES) for file in RULES.rglob("*.lp"))
    return [f"oat/{file}" for file in files if file.parts[0] not in ("core", "examples")]


def example_names() -> list[str]:
    return sorted(each.name for each in EXAMPLES.iterdir() if each.is_dir() and each.name[0] != "_")


def example_or_path(name: str | PathLike[str]) -> Path:
    """The shipped example of this name, unless a folder of that name holds rules or a society."""
    path = Path(name)
    if fspath(name) not in example_names():
        return path
    return path if any(path.glob("*.[lL][pP]")) or (path / "society.toml").is_file() else EXAMPLES / path


def shipped_protocols() -> list[str]:
    return sorted(file.stem for file in (RULES / "protocols").glob("*.lp"))
