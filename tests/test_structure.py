"""The layout that docs/architecture.md promises. The layers themselves are a contract in setup.cfg."""

import ast
from collections import Counter
from graphlib import TopologicalSorter

import grimp
from support import ROOT

PACKAGE = ROOT / "oat_asp"


def nodes(file, kind):
    return [node for node in ast.walk(ast.parse(file.read_bytes())) if isinstance(node, kind)]


def test_no_class_name_is_defined_twice():
    names = Counter(node.name for file in PACKAGE.rglob("*.py") for node in nodes(file, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_no_imports_form_a_loop():
    graph = grimp.build_graph("oat_asp", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    # Sorting raises CycleError, which names the modules of a loop.
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)


def test_no_inner_package_passes_on_a_name():
    for file in PACKAGE.glob("*/**/__init__.py"):
        imported = {node.asname or node.name for node in nodes(file, ast.alias)}
        assert imported - {"annotations"} <= {node.id for node in nodes(file, ast.Name)}, file


def test_each_folder_of_tests_mirrors_one_of_source_or_rules():
    for file in (ROOT / "tests").rglob("test_*.py"):
        folder = file.parent.relative_to(ROOT / "tests")
        assert ((ROOT if folder.parts[:1] == ("rules",) else PACKAGE) / folder).is_dir(), file
