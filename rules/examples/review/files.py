"""An MCP server over one folder, which knows nothing of gates: python files.py FOLDER"""

import sys
from pathlib import Path

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

FOLDER = Path(sys.argv[1]).resolve()
server = MCPServer("files")


def inside(path: str) -> Path:
    file = (FOLDER / path).resolve()
    if not file.is_relative_to(FOLDER):
        raise ToolError(f"{path} is outside the folder")
    return file


def existing(path: str) -> Path:
    if not inside(path).is_file():
        raise ToolError(f"there is no file {path}")
    return inside(path)


@server.tool()
def list_files() -> list[str]:
    """Lists the path of every file."""
    return sorted(str(file.relative_to(FOLDER)) for file in FOLDER.rglob("*") if file.is_file())


@server.tool()
def read_file(path: str) -> str:
    """Gives a file's text."""
    return existing(path).read_text(encoding="utf-8")


@server.tool()
def write_file(path: str, content: str) -> str:
    """Makes or replaces a file. If your plan is an object with a list of `files`, it covers only those."""
    inside(path).parent.mkdir(parents=True, exist_ok=True)
    inside(path).write_text(content, encoding="utf-8")
    return f"wrote {path}"


@server.tool()
def delete_file(path: str) -> str:
    """Deletes a file."""
    existing(path).unlink()
    return f"deleted {path}"


FOLDER.mkdir(parents=True, exist_ok=True)
server.run()
