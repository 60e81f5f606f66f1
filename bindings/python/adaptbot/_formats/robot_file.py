"""The TOML file that describes a robot to `map build`, `map rehearse` and `refine`."""

from __future__ import annotations

import os
from dataclasses import dataclass, fields
from typing import Any

from adaptbot._c.map import ABOT_MAP_MAX_DESCRIPTORS
from adaptbot._core.ffi import integer
from adaptbot._formats.centroids import read_centroids
from adaptbot._formats.toml_file import blaming, check_keys, read_toml
from adaptbot._run.program import Program
from adaptbot.elites import Elites, Emitter
from adaptbot.errors import ArgumentError, MismatchError
from adaptbot.map import Map
from adaptbot.space import Space

MAX_PARAMETERS = 1_000_000
"""Each has a name and travels as text, so this is lower than a map's limit."""

_SEARCH_KEYS = "seed", "initial_samples", "start", "qd_offset", "learning_rate", "threshold_min"
_KEYS = (
    *("command", "timeout", "max_faults", "evaluations", "score"),
    *("parameters", "descriptors", "extras", "emitters", "centroids", "start_map"),
    *_SEARCH_KEYS,
)


@dataclass(frozen=True)
class Robot:
    """What the file says."""

    program: Program
    max_faults: int
    evaluations: int | None
    start_map: str | None
    space: Space
    path: str
    _settings: dict[str, Any]

    def search(self, seed: int | None) -> Elites:
        """Its MAP-Elites, with any `seed` in place of its own. Centroids can make this slow."""
        settings: dict[str, Any] = self._settings | ({} if seed is None else {"seed": seed})
        centroids = settings.get("centroids")
        if isinstance(centroids, str):
            names = self.space.descriptor_names or ()
            centroids = read_centroids(os.path.join(self.program.folder, centroids), names)
        with blaming(self.path):
            if isinstance(centroids, bool):
                raise ArgumentError("centroids must be a number, a list of points or a file's name")
            options = {key: settings[key] for key in _SEARCH_KEYS if key in settings}
            emitters = _emitters(settings.get("emitters", []))
            return Elites(self.space, emitters, centroids=centroids, **options)

    def check_columns(self, map: Map, *nouns: str) -> None:
        """Refuses a map with another number of "parameter"s or "descriptor"s, or another order."""
        for noun in nouns:
            ours, theirs = (getattr(x, f"{noun}_names") for x in (self.space, map.space))
            if len(ours) != (count := getattr(map.space, f"{noun}_count")):
                raise MismatchError(f"{self.path} has {len(ours)} {noun}s, but the map has {count}")
            if theirs and theirs != ours and sorted(theirs) == sorted(ours):
                raise MismatchError(
                    f"the map has the {noun}s of {self.path} in another order: "
                    f"{', '.join(theirs):.200}"
                )


def read_robot(path: str) -> Robot:
    """Reads the file."""
    with blaming(path):
        return _robot(read_toml(path), path)


def read_robot_of(map: Map, path: str) -> Robot:
    """Reads a robot's file, which must have as many columns as the map, and in its order."""
    robot = read_robot(path)
    robot.check_columns(map, "parameter", "descriptor")
    return robot


def _robot(settings: dict[str, Any], path: str) -> Robot:
    check_keys("the file", settings, _KEYS, needed=("command", "parameters", "descriptors"))
    folder = os.path.dirname(os.path.abspath(path))
    program = Program(settings["command"], folder=folder, timeout=settings.get("timeout", 60))
    evaluations = settings.get("evaluations")
    if evaluations is not None:
        evaluations = integer("evaluations", evaluations, 1, 2**62)
    start_map = settings.get("start_map")
    if not isinstance(start_map, str | None):
        raise ArgumentError('start_map must be the name of a file, such as "old.map"')
    return Robot(
        program=program,
        max_faults=integer("max_faults", settings.get("max_faults", 20), 1, 2**62),
        evaluations=evaluations,
        start_map=start_map and os.path.join(folder, start_map),
        space=_space(settings),
        path=path,
        _settings=settings,
    )


def _space(settings: dict[str, Any]) -> Space:
    parameters = _columns(settings, "parameters", ("bounds",), MAX_PARAMETERS)
    is_grid = "centroids" not in settings
    needed = ("range", "bins") if is_grid else ("range",)
    descriptors = _columns(settings, "descriptors", needed, ABOT_MAP_MAX_DESCRIPTORS)
    if not isinstance(settings.get("score", ""), str):
        raise ArgumentError('score must be a name for the score, such as "speed (m/s)"')
    extras = settings.get("extras", [])
    if not (isinstance(extras, list) and all(isinstance(name, str) for name in extras)):
        raise ArgumentError('extras must be a list of names, such as ["energy", "slip"]')
    return Space(
        parameter_names=[name for name, _ in parameters],
        parameter_bounds=[entry["bounds"] for _, entry in parameters],
        descriptor_names=[name for name, _ in descriptors],
        descriptor_ranges=[entry["range"] for _, entry in descriptors],
        bins=[entry["bins"] for _, entry in descriptors] if is_grid else None,
        score_name=settings.get("score"),
        extra_names=extras,
    )


def _columns(
    settings: dict[str, Any], section: str, needed: tuple[str, ...], most: int
) -> list[tuple[str, dict[str, Any]]]:
    """Each column's name and entry, in the file's order, with every `count` spelt out."""
    if not isinstance(settings[section], dict) or not settings[section]:
        raise ArgumentError(f"[{section}] must have a line for each, such as x = [0, 1]")
    columns: list[tuple[str, dict[str, Any]]] = []
    for name, entry in settings[section].items():
        where, pair = f"{section}.{name}", needed[0]
        is_words = isinstance(entry, list) and all(isinstance(item, str) for item in entry)
        if name in _KEYS and (is_words or not isinstance(entry, list | dict)):
            raise ArgumentError(f"{name} must come before the first [section] of the file")
        entry = {pair: entry} if isinstance(entry, list) else entry
        if (
            pair == "range"
            and "centroids" in settings
            and isinstance(entry, dict)
            and "bins" in entry
        ):
            raise ArgumentError(f"{where} has bins, but the file has centroids: give one of them")
        check_keys(where, entry, (*needed, "count"), needed)
        _check_pair(where, entry[pair], may_be_equal=pair == "bounds")
        if "bins" in entry:
            integer(f"{where}.bins", entry["bins"], 1, 2**32 - 1)
        if "count" in entry:
            count = integer(f"{where}.count", entry["count"], 1, most)
            columns += [(f"{name}_{i}", entry) for i in range(count)]
        else:
            columns.append((name, entry))
        if len(columns) > most:
            raise ArgumentError(f"there are more {section} than the limit of {most:,}")
    return columns


def _check_pair(where: str, pair: Any, may_be_equal: bool) -> None:
    match pair:
        case [int(lower) | float(lower), int(upper) | float(upper)]:
            if -1e100 <= lower <= upper <= 1e100 and (may_be_equal or lower < upper):
                return
    raise ArgumentError(f"{where} needs two finite numbers, the lower first (got {pair!r:.80})")


def _emitters(tables: Any) -> list[Emitter]:
    tables = tables if isinstance(tables, list) else [tables]
    for table in tables:
        check_keys("an emitter", table, [field.name for field in fields(Emitter)], needed=())
    return [Emitter(**table) for table in tables]
