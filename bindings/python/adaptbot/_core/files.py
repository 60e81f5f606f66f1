"""The one rule for writing: a file is replaced only by one of its own kind, and only whole.

A crash leaves the old file or the new one, with the old one's owner and mode, as in C.
"""

from __future__ import annotations

import contextlib
import errno
import filecmp
import itertools
import os
import re
import shutil
import stat
import zlib
from collections.abc import Iterator
from typing import IO, Any

from adaptbot._core.system import sync
from adaptbot.errors import ArgumentError

Path = str | os.PathLike[str]

TABLE, NUMBERS, C_SOURCE, PICTURE = "table", "numbers", "C source", "picture"

PICTURE_MARK = "Drawn by adaptbot"
"""The comment in each PNG and GIF file that a command draws."""

_SNAPSHOT = b"\x89ABOT\r\n\x1a"
_BYTES_SEEN = 4096
_LONGEST_NAME = 255

# How each other kind of file begins. Whatever we would not have written ourselves has no kind.
_BEGINNINGS = {
    "state": rb'\s*\{[^{}]*"adaptbot-recovery"',
    "refinement": rb'\s*\{[^{}]*"adaptbot-refinement"',
    "evaluator": rb'\{"format": "adaptbot-evaluator"',
    "faults": rb'\{"id": \d+, "parameters": \[[^\]]*(\], "reason": |\Z)',
    C_SOURCE: rb"/\*\s+\* Written by ",
    # pyribs' header, even if pandas or a spreadsheet has saved it since.
    TABLE: rb'(\xef\xbb\xbf)?([\w" :.]*[,;])*"?(solution_0|objective"?[,;]"?measures_0)"?[,;\r\n]',
    # A research code's rows, which have a descriptor and a score at least.
    NUMBERS: rb"\s*[-+.\deE]+[ \t]+[-+.\d][-+.\deE\s]*\Z",
    # Of all PDF files, only matplotlib's are taken for pictures.
    PICTURE: rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|%PDF-1\.\d\n%\xac\xdc \xab\xba"
    rb"|(<[?!][^>]*>\s*)*<svg",
}


def kind_of(path: Path) -> str | None:
    """A snapshot's tag, such as "MAP"; a key of `_BEGINNINGS`; or `None` for any other file."""
    with open(path, "rb") as file:
        start = file.read(_BYTES_SEEN)
    if start.startswith(_SNAPSHOT):
        return start[len(_SNAPSHOT) :][:4].decode(errors="replace").strip()
    kind = next((kind for kind in _BEGINNINGS if re.match(_BEGINNINGS[kind], start)), None)
    return None if kind == C_SOURCE and b"&map, &error);\n */" not in start else kind


def check_writable(path: Path) -> None:
    """Refuses a path that cannot be written, or a file that is read-only."""
    name = os.fspath(path)
    if not name or (os.path.lexists(name) and not os.path.isfile(name)):
        raise ArgumentError(f"{name!r} is not the name of an ordinary file")
    folder, base = os.path.split(os.path.realpath(name))
    if not os.path.isdir(folder):
        raise OSError(errno.ENOENT, "its folder does not exist", name)
    if not os.access(folder, os.W_OK | os.X_OK):
        raise OSError(errno.EACCES, "its folder cannot be written to", name)
    if len(os.fsencode(base)) > _LONGEST_NAME:
        raise OSError(errno.ENAMETOOLONG, os.strerror(errno.ENAMETOOLONG), name)
    # The system lets root write anything, and anyone rename over a file in their own folder.
    if os.path.exists(name) and not (os.access(name, os.W_OK) and os.stat(name).st_mode & 0o222):
        raise OSError(errno.EACCES, "the file is read-only", name)


def check_output(path: Path, kind: str | None, *inputs: Path | None) -> None:
    """Refuses, before the work, a place where a file of this kind would fail or destroy another."""
    check_writable(path)
    name = os.fspath(path)
    if not os.path.exists(name):
        return
    if any(each and os.path.exists(each) and os.path.samefile(each, name) for each in inputs):
        raise ArgumentError(f"{name} is also an input: choose another name for the output")
    if os.path.getsize(name) and (kind is None or kind_of(name) != kind):
        raise ArgumentError(f"{name} is a file of another kind: delete it, or choose another name")


def check_default_picture(path: Path) -> None:
    """For a name that the user did not choose, and may have given to a picture of their own."""
    check_output(path, PICTURE)
    if os.path.exists(path):
        with open(path, "rb") as file:
            start = file.read(_BYTES_SEEN)
        if start and PICTURE_MARK.encode() not in start:
            raise ArgumentError(
                f"{os.fspath(path)} may be a picture of your own: move it, or delete it"
            )


@contextlib.contextmanager
def replacing(path: Path, mode: str = "w", like: Path | None = None) -> Iterator[IO[Any]]:
    """A file that takes the place of `path` once it is whole, if the two are of one kind.

    It has the owner and mode of `like`, which by default is the file that it replaces.
    """
    check_output(path, kind_of(path) if os.path.isfile(path) else None)
    with _written(path, mode, like or path) as file:
        yield file
        file.flush()
        check_output(path, kind_of(file.name))


@contextlib.contextmanager
def _written(path: Path, mode: str, like: Path) -> Iterator[IO[Any]]:
    """Writes atomically, with the owner and mode of `like` if that exists."""
    target = os.path.realpath(path)
    temporary = beside(target, f".{os.urandom(4).hex()}.tmp")
    old = os.stat(like) if os.path.exists(like) else None

    def create(name: str, flags: int) -> int:
        return os.open(name, flags | os.O_EXCL, 0o600 if old else 0o666)

    try:
        with open(
            temporary, mode, encoding=None if "b" in mode else "utf-8", opener=create
        ) as file:
            if old:
                _inherit(file.fileno(), old)
            yield file
            file.flush()
            sync(file.fileno())
        os.replace(temporary, target)
    except OSError as failure:
        raise OSError(failure.errno, failure.strerror or str(failure), os.fspath(path)) from None
    finally:
        with contextlib.suppress(OSError):
            os.unlink(temporary)
    # Makes the rename survive a power cut, where the file system can.
    with contextlib.suppress(OSError), contextlib.ExitStack() as stack:
        folder = os.open(os.path.dirname(target), os.O_RDONLY)
        stack.callback(os.close, folder)
        sync(folder)


def _inherit(descriptor: int, old: os.stat_result) -> None:
    """Only root may give a file away, and some file systems have neither owners nor modes."""
    for owner, group in (-1, old.st_gid), (old.st_uid, -1):
        with contextlib.suppress(OSError):
            os.fchown(descriptor, owner, group)
    with contextlib.suppress(OSError):
        os.fchmod(descriptor, stat.S_IMODE(old.st_mode) & 0o777)


def beside(path: Path, suffix: str) -> str:
    """The path with a suffix. A name that leaves no room is cut, and told apart by its checksum."""
    folder, name = os.path.split(os.fspath(path))
    whole = os.fsencode(name)
    if len(whole) + len(suffix) > _LONGEST_NAME:
        suffix = f"~{zlib.crc32(whole):08x}{suffix}"
        name = whole[: _LONGEST_NAME - len(suffix)].decode(errors="ignore")
    return os.path.join(folder, name + suffix)


def copy(source: Path, target: str) -> None:
    """Makes a new file with the contents, owner and mode of another."""
    if os.path.lexists(target):
        raise OSError(errno.EEXIST, os.strerror(errno.EEXIST), target)
    with open(source, "rb") as original, _written(target, "wb", like=source) as file:
        shutil.copyfileobj(original, file)


def unused_name(path: Path) -> str:
    """The first of PATH.previous, PATH.previous.1, PATH.previous.2 and so on that is free."""
    suffixes = (f".previous.{n}" if n else ".previous" for n in itertools.count())
    return next(name for x in suffixes if not os.path.lexists(name := beside(path, x)))


def keep_previous(path: Path, replacement: bytes, *, displace: bool = True) -> str | None:
    """Copies a costly file that is about to change, and returns the copy's name.

    The copy is PATH.previous, and an older one there moves to a numbered name; or, if it must not
    be displaced, the new copy takes that name. Nothing is ever overwritten.
    """
    if not os.path.exists(path):
        return None
    with open(path, "rb") as file:
        if file.read() in (b"", replacement):
            return None
    latest, free = beside(path, ".previous"), unused_name(path)
    if os.path.isfile(latest) and not os.path.islink(latest):
        if filecmp.cmp(path, latest, shallow=False):
            return latest
        if displace and kind_of(latest) == kind_of(path):
            os.rename(latest, free)
            free = latest
    copy(path, free)
    return free


def earlier_versions(path: Path) -> list[str]:
    """The copies that were kept of a file, or of the one that it is a copy of; the latest first."""
    folder, name = os.path.split(os.fspath(path))
    original = re.sub(r"\.previous(\.\d+)?$", "", name)
    found = []
    with contextlib.suppress(OSError):
        for entry in os.scandir(folder or "."):
            suffix = re.search(r"\.previous(\.\d+)?$", entry.name)
            if suffix and entry.name == beside(original, suffix[0]) and entry.is_file():
                found.append((-entry.stat().st_mtime_ns, os.path.join(folder, entry.name)))
    return [place for _, place in sorted(found)]
