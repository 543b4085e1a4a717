"""The built wheel works away from the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile

from support import ROOT

import oat_asp

FOLDERS = {"oat_asp": "oat_asp", "rules": "oat_asp/rules", "grammars": "oat_asp/grammars"}


def test_the_wheel_holds_every_shipped_file_and_runs_an_example(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for folder in FOLDERS:
        shutil.copytree(
            ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__", ".*", "*.db")
        )
    for file in ("setup.cfg", "pyproject.toml", "README.md"):
        shutil.copy(ROOT / file, source)
    expected = {
        f"{inside}/{file.relative_to(source / folder)}"
        for folder, inside in FOLDERS.items()
        for file in (source / folder).rglob("*")
        if file.is_file()
    }
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next((source / "dist").glob("*.whl"))) as wheel:
        assert expected - set(wheel.namelist()) == set()
        wheel.extractall(site)
    shutil.rmtree(source)
    script = "import oat_asp.cli as cli; print(cli.__file__); cli.main(['run', 'crossing'])"
    environment = os.environ | {"PYTHONPATH": str(site)}
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert run.stdout.startswith(str(site)) and "does wait" in run.stdout, run.stderr


def test_the_public_names_are_importable():
    assert all(getattr(oat_asp, name).__name__ == name for name in oat_asp.__all__)
