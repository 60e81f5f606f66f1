"""Follows each page of the manual from top to bottom, in an empty folder.

A block with title="NAME" is a file to save. A `python` block is run after the page's earlier ones,
and prints the `text` block that follows it. A `console` block holds commands, each after "$ ", with
their output. In output, "..." stands for anything. A page about legged robots also has examples/.
"""

import doctest
import re
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT

BLOCK = re.compile(r'^```(\w*)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted((ROOT / "doc").rglob("*.md"))]
    if re.search("^```(python|console)", page.read_text(), re.MULTILINE)
]


def assert_printed(got, expected):
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    assert doctest.OutputChecker().check_output(expected, got, flags), got


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_does_what_it_says(page, capsys, monkeypatch):
    monkeypatch.setattr(sys, "path", [str(Path.cwd()), *sys.path])
    if re.search(r"^(\$ adaptbot legged|from adaptbot.legged) ", page.read_text(), re.MULTILINE):
        pytest.importorskip("mujoco")
        Path("examples").symlink_to(ROOT / "examples")
    if "from rosbags" in page.read_text():
        pytest.importorskip("rosbags")
    blocks, namespace = BLOCK.findall(page.read_text()), {}
    for (language, title, body), after in zip(blocks, [*blocks[1:], ("", "", "")], strict=True):
        if title:
            Path(title).write_text(body)
        elif language == "python":
            exec(body, namespace)
            assert_printed(capsys.readouterr().out, after[2] if after[0] == "text" else "")
        elif language == "console":
            for entry in re.split(r"^\$ ", body, flags=re.MULTILINE)[1:]:
                command, expected = re.split(r"(?<!\\)\n", entry, maxsplit=1)
                done = subprocess.run(["bash", "-c", command], capture_output=True, text=True)
                assert done.returncode == 0, done.stderr
                assert_printed(done.stdout + done.stderr, expected)


def test_the_tutorial_and_the_readme_are_among_them():
    assert {"README.md", "tutorial.md"} <= {page.name for page in PAGES}


@pytest.mark.parametrize("legs", [(1, 2), (0, 5), (2, 3), (1, 4)])
def test_the_readme_never_chooses_a_gait_that_falls(legs, capsys):
    blocks = BLOCK.findall((ROOT / "README.md").read_text())
    program = next(body for language, _, body in blocks if language == "python")
    for old, new in ('{1: "lost"}', repr(dict.fromkeys(legs, "lost"))), ("200_000", "10_000"):
        assert old in program
        program = program.replace(old, new)
    exec(program, names := {})
    if "gait" in names:
        walk = names["damaged"].walk([names["gait"]])
        assert not walk.fell[0] and walk.distance[0] > 0.3
    else:
        assert "gave up" in capsys.readouterr().out


def test_every_command_has_help(cli):
    def visit(*words):
        text = cli(*words, "--help")
        assert text.startswith(" ".join(["usage: adaptbot", *words]))
        below = re.findall(r"^    (\w+)\b", text.partition("  COMMAND\n")[2], re.MULTILINE)
        return 1 + sum(visit(*words, word) for word in below)

    assert visit() >= 13
