"""The manual's examples run, its links lead somewhere, and it names every option."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import kviz
from kviz.cli import cli

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
GALLERY = ROOT / "animations"


def examples(page):
    return re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path):
    if os.name == "nt" and any(language == "sh" for language, _ in examples(page)):
        pytest.skip("needs a POSIX shell")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "MPLBACKEND": "agg"}
    for language, code in examples(page):
        runner = ["bash", "-ec"] if language == "sh" else [sys.executable, "-c"]
        done = subprocess.run(
            [*runner, code], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, f"{code}\n{done.stderr}"


@pytest.mark.parametrize(
    "page", [*PAGES, GALLERY / "README.md"], ids=lambda page: str(page.relative_to(ROOT))
)
def test_every_link_leads_to_a_file(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_manual_names_every_option_and_function():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    options = [
        p.opts + p.secondary_opts for command in cli.commands.values() for p in command.params
    ]
    assert [
        names
        for names in options
        if names[0][0] == "-" and not any(name in manual for name in names)
    ] == []
    assert [name for name in kviz.__all__ if name not in manual] == []


def test_the_gallery_is_small_and_all_of_it_is_shown():
    readme = (GALLERY / "README.md").read_text("utf-8")
    pieces = [path for path in GALLERY.iterdir() if path.name != "README.md"]
    assert sum(path.stat().st_size for path in pieces) < 10_000_000
    assert [path.name for path in pieces if path.name not in readme] == []
