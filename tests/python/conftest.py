import os
import signal
from pathlib import Path

import pytest

from adaptbot.cli import main


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # A test that a shell started in the background would otherwise ignore Ctrl-C.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def outside_data():
    folder = Path(os.environ.get("ADAPTBOT_TEST_DATA", "absent"))
    if not folder.is_dir():
        pytest.skip("other people's files are absent")
    return folder


class Command:
    """The command line, run in this process."""

    def __init__(self, capture):
        self.capture = capture

    def run(self, *arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as ending:
            status = ending.code
        self.out, self.err = self.capture.readouterr()
        return status

    def __call__(self, *arguments):
        """Succeeds, and gives what it printed."""
        assert self.run(*arguments) == 0, self.err
        return self.out

    def refuses(self, *arguments):
        """Fails as bad input, and gives its one line of error."""
        assert self.run(*arguments) == 2
        assert self.err.startswith("adaptbot: ") and self.err.count("\n") == 1, self.err
        return self.err


@pytest.fixture
def cli(capsys):
    return Command(capsys)
