"""Where the shipped rules and grammars are: inside the installed package, or beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE if (_PACKAGE / "rules").is_dir() else _PACKAGE.parent

RULES = _ROOT / "rules"
GRAMMARS = _ROOT / "grammars"
EXAMPLES = RULES / "examples"


def example_names() -> list[str]:
    return sorted(each.name for each in EXAMPLES.iterdir() if each.is_dir() and each.name[0] != "_")
