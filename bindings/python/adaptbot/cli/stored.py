"""The files that commands pass to each other: maps, and the state of a recovery."""

from __future__ import annotations

import base64
import contextlib
import fcntl
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass

from adaptbot._files import replacing
from adaptbot.elites import Elites
from adaptbot.errors import ArgumentError, FormatError, MismatchError, UnsupportedError
from adaptbot.map import Map
from adaptbot.recovery import Recovery

_MAGIC = b"\x89ABOT\r\n\x1a"
_FORMAT, _VERSION = "adaptbot-recovery", 1


def kind_of(path: str) -> str | None:
    """A snapshot's kind, as doc/formats.md lists them; "state"; or `None` for any other file."""
    with open(path, "rb") as file:
        start = file.read(256)
    if start.startswith(_MAGIC):
        return start[len(_MAGIC) :][:4].decode(errors="replace").strip()
    return "state" if f'"{_FORMAT}"'.encode() in start else None


def check_replaceable(path: str, by_map: bool) -> None:
    """A slip in `-o` must not put a map in the place of other work, or a table in a map's."""
    if not os.path.isfile(path) or not os.path.getsize(path):
        return
    if kind_of(path) != ("MAP" if by_map else None):
        raise ArgumentError(f"{path} is a file of another kind: delete it, or choose another name")


def load_map(path: str) -> Map:
    """A map, or the elites so far in a search's checkpoint."""
    kind = kind_of(path)
    if kind == "state":
        raise FormatError(f"{path}: this is the state of a recovery, not a map")
    if kind is None:
        raise FormatError(f"{path}: this is not a map file; `adaptbot map import` reads tables")
    return Elites.load(path).to_map() if kind == "ELIT" else Map.load(path)


@dataclass
class State:
    """A recovery, and where its map is."""

    recovery: Recovery
    map_path: str

    def save(self, path: str) -> None:
        """Replaces the file atomically."""
        contents = {
            "format": _FORMAT,
            "version": _VERSION,
            "map": os.path.relpath(_anchored(self.map_path), _folder_of(path)),
            "map_absolute": _anchored(self.map_path),
            "snapshot": base64.b64encode(self.recovery.to_bytes()).decode(),
        }
        with replacing(path) as file:
            print(json.dumps(contents, indent=2), file=file)

    @classmethod
    def load(cls, path: str, map_path: str | None = None) -> State:
        """Opens a state and its map, which may have moved with it or have stayed behind."""
        if kind_of(path) != "state":
            raise FormatError(f"{path}: this is not a file that `adaptbot recover start` wrote")
        try:
            with open(path, "rb") as file:
                contents = json.load(file)
            if contents["version"] > _VERSION:
                raise UnsupportedError(f"{path}: the file is from a newer release")
            near = os.path.normpath(os.path.join(_folder_of(path), contents["map"]))
            places = [near, os.fspath(contents["map_absolute"])]
            snapshot = base64.b64decode(contents["snapshot"], validate=True)
        except (ValueError, KeyError, TypeError, RecursionError):
            raise FormatError(f"{path}: the file is damaged") from None

        map_path = map_path or next(filter(os.path.exists, places), None)
        if map_path is None:
            raise MismatchError(f"{path}: its map {near} is gone; if it has moved, give --map")
        map = load_map(map_path)
        try:
            return cls(Recovery.from_bytes(map, snapshot), map_path)
        except MismatchError:
            raise MismatchError(
                f"{path}: the map {map_path} has changed since this recovery started; "
                "give the old one with --map, or start again"
            ) from None
        except (FormatError, UnsupportedError) as error:
            raise type(error)(f"{path}: {error}") from None


@contextlib.contextmanager
def changing(path: str, map_path: str | None) -> Iterator[Recovery]:
    """A stored recovery, to be saved if it changes. Other commands wait their turn."""
    while True:
        with open(path, "r+b") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not os.path.samestat(os.fstat(lock.fileno()), os.stat(path)):
                continue  # the command before us replaced the file that we locked
            state = State.load(path, map_path)
            before = state.recovery.to_bytes()
            yield state.recovery
            if map_path or state.recovery.to_bytes() != before:
                state.save(path)
            return


def _folder_of(path: str) -> str:
    return os.path.dirname(os.path.realpath(path))


def _anchored(path: str) -> str:
    """An absolute path that keeps the file's own name, even if that is a link."""
    folder, name = os.path.split(path)
    return os.path.join(os.path.realpath(folder), name)
