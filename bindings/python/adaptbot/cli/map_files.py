"""`adaptbot map import`, `export` and `info`."""

from __future__ import annotations

import json
import math
import os
from argparse import ArgumentParser, Namespace
from typing import Any

import numpy as np

from adaptbot._c.map import abot_layout
from adaptbot._core.files import C_SOURCE, NUMBERS, TABLE, check_output, keep_previous
from adaptbot._core.words import count_of, one_line
from adaptbot._formats.c_source import is_source, name_in_c
from adaptbot._formats.stored import load_map
from adaptbot.cli.shell import Commands, command, save_keeping_previous, whole
from adaptbot.errors import ArgumentError
from adaptbot.map import Map

_IMPORT = """\
Every row is kept, with no binning. The separator, titles and empty rows are worked out.

A pyribs CSV file needs no flags, and its extra fields are kept. For any other table, name its
columns, in any letter case:

  adaptbot map import gaits.csv -o gaits.map \\
      --score speed --descriptors duty height --parameters 'joint_*' --extras energy

A research code's file has no header, so give its layout and the number of descriptors:

  adaptbot map import archive.dat -o arm.map --layout pymap_elites --descriptors 2

  nature         descriptors, score, parameters (the paper's hexapod needs no --descriptors)
  sferes2        cell number, descriptors, score, parameters
  pymap_elites   score, centroid, descriptors, parameters
  pyite          score, descriptors, parameters"""

_EXPORT = """\
A table has pyribs' column names. A FILE that ends in .c or .h gets constant C arrays instead,
which firmware uses in place:

  adaptbot map export gaits.map -o gaits.c --rows 500

This defines gaits_space and gaits_rows, for abot_map_init()."""

_HEXAPOD_DESCRIPTORS, _HEXAPOD_PARAMETERS = 6, 36
_PARAMETERS_LISTED = 12


def add_to(commands: Commands) -> None:
    """Adds import, export and info."""
    parser = command(commands, "import", _import, "make a map from a table", _IMPORT)
    parser.add_argument("file", metavar="FILE", help="the table, which may be a .gz")
    parser.add_argument("-o", "--output", metavar="MAP", required=True, help="the map to write")
    parser.add_argument("--score", metavar="NAME", help="the score's column; higher is better")
    columns: dict[str, Any] = {"metavar": "NAME", "action": "extend"}
    parser.add_argument(
        "--descriptors", nargs="+", help="their columns; with --layout, their number", **columns
    )
    parser.add_argument(
        "--parameters",
        nargs="*",
        help="their columns; no name means that there are none",
        **columns,
    )
    parser.add_argument(
        "--extras", nargs="*", help="columns of further numbers to keep with each row", **columns
    )
    _add_layout(parser, "the order of the columns, in a file with no header")
    marks = parser.add_mutually_exclusive_group()
    for flag, number in ("--decimal-comma", "1,250"), ("--decimal-point", "1.250"):
        marks.add_argument(
            flag, action="store_true", help=f"settle that {number} is one and a quarter"
        )
    parser.add_argument(
        "--every-row",
        action="store_true",
        help="settle that what looks like a row of totals is a behaviour",
    )
    parser.add_argument("--encoding", metavar="NAME", help="such as cp1252 (default UTF-8)")

    parser = command(commands, "export", _export, "write a map as CSV or C", _EXPORT)
    parser.add_argument("map", metavar="MAP")
    parser.add_argument("-o", "--output", metavar="FILE", required=True, help="the file to write")
    parser.add_argument(
        "--rows",
        metavar="N",
        type=whole(1),
        help="thin the map to N rows: the best of each of N regions of its descriptors",
    )
    _add_layout(parser, "write a research code's file instead")

    parser = command(commands, "info", _info, "describe a map")
    parser.add_argument("map", metavar="MAP")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def _add_layout(parser: ArgumentParser, summary: str) -> None:
    layouts = [layout.word for layout in abot_layout]
    parser.add_argument(
        "--layout", choices=layouts, type=lambda name: name.lower().replace("-", "_"), help=summary
    )


def _import(arguments: Namespace) -> None:
    check_output(arguments.output, "MAP", arguments.file)
    if arguments.layout:
        map = _read_headerless(arguments)
    else:
        map = Map.read_csv(
            arguments.file,
            score=arguments.score,
            descriptors=arguments.descriptors,
            parameters=arguments.parameters,
            decimal_comma=arguments.decimal_comma,
            decimal_point=arguments.decimal_point,
            every_row=arguments.every_row,
            encoding=arguments.encoding or "utf-8-sig",
            progress=True,
            extras=arguments.extras,
        )
    save_keeping_previous(map, arguments.output, "map")
    print(f"Imported {_shape(map)}.")


def _read_headerless(arguments: Namespace) -> Map:
    columns = "score", "parameters", "extras"
    for flag in *columns, "decimal_comma", "decimal_point", "every_row", "encoding":
        if getattr(arguments, flag) not in (None, False):
            flag = flag.replace("_", "-")
            raise ArgumentError(
                f"--{flag} is for a table with a header, and --layout for one without"
            )
    if os.path.isfile(arguments.file):
        with open(arguments.file, "rb") as file:
            if b"solution_0" in file.read(4096).lower():
                raise ArgumentError(f"{arguments.file} has pyribs' header: leave --layout out")
    match arguments.descriptors:
        case [count] if count.isdecimal():
            return Map.read_text(arguments.file, arguments.layout, int(count))
        case None if arguments.layout == "nature":
            map = Map.read_text(arguments.file, "nature", _HEXAPOD_DESCRIPTORS)
            if map.space.parameter_count == _HEXAPOD_PARAMETERS:
                return map
    raise ArgumentError("--layout needs the number of descriptors, such as --descriptors 2")


def _export(arguments: Namespace) -> None:
    is_c = is_source(arguments.output) and not arguments.layout
    kind = C_SOURCE if is_c else NUMBERS if arguments.layout else TABLE
    check_output(arguments.output, kind, arguments.map)
    map = load_map(arguments.map)
    if arguments.rows:
        map = map.thin(arguments.rows)
    # Another program's archive, which may have taken hours, looks just like an export.
    if not is_c and (kept := keep_previous(arguments.output, b"")):
        print(f"The table that was there is now {one_line(kept)}.", flush=True)
    names = ""
    if arguments.layout:
        map.write_text(arguments.output, arguments.layout)
    elif is_c:
        map.write_c(arguments.output, progress=True)
        name = name_in_c(arguments.output)
        size = sum(x.nbytes for x in (map.parameters, map.descriptors, map.scores, map._extras))
        names = f" as {name}_space and {name}_rows, in {count_of(size, 'byte')}"
    else:
        map.write_csv(arguments.output, progress=True)
    print(f"Exported {_shape(map)}{names}.")


def _shape(map: Map) -> str:
    parameters = count_of(map.space.parameter_count, "parameter")
    descriptors = count_of(map.space.descriptor_count, "descriptor")
    count = len(map.space.extra_names)
    extras = f", with {count_of(count, 'extra')}" if count else ""
    return f"{count_of(len(map), 'row')} of {parameters} and {descriptors}{extras}"


def _info(arguments: Namespace) -> None:
    map = load_map(arguments.map)
    space = map.space
    score = _columns("score", map.scores[:, None], [space.score_name or "score"])
    descriptors = _columns("descriptor", map.descriptors, space.descriptor_names)
    parameters = _columns("parameter", map.parameters, space.parameter_names)
    extras = [_extra(name, values) for name, values in map.extras.items()]
    if arguments.json:
        about = {"rows": len(map), "bins": space.bins, "fingerprint": f"{map.fingerprint:016x}"}
        columns = {"score": score[0], "descriptors": descriptors, "parameters": parameters}
        print(json.dumps(about | columns | {"extras": extras}))
        return

    print(f"{_shape(map)}; fingerprint {map.fingerprint:016x}")
    if space.bins:
        share = len(map) / math.prod(space.bins)
        print(f"Grid of {' x '.join(str(bins) for bins in space.bins)} cells, {share:.1%} filled")
    if not len(map):
        return
    print(f"\n{'':24} {'least':>11} {'mean':>11} {'greatest':>11}")
    listed = {
        "Score": score,
        "Descriptors": descriptors,
        "Parameters": parameters[:_PARAMETERS_LISTED],
    }
    for title, rows in listed.items():
        print(f"{title}:" if rows else f"{title}: none")
        for row in rows:
            print(_line(row))
    if len(parameters) > _PARAMETERS_LISTED:
        print(f"  and {len(parameters) - _PARAMETERS_LISTED:,} more")
    if extras:
        print("Extras:")
    for row in extras:
        gaps = [f"{row[kind]:,} {kind}" for kind in ("unknown", "infinite") if row[kind]]
        print(_line(row) + f"  ({', '.join(gaps)})" * bool(gaps))


def _line(row: dict[str, Any]) -> str:
    figures = (row[key] for key in ("least", "mean", "greatest"))
    cells = (f"{'-':>11}" if figure is None else f"{figure:11.6g}" for figure in figures)
    return f"  {one_line(row['name']):22} {' '.join(cells)}"


def _extra(name: str, values: Any) -> dict[str, Any]:
    """The figures of its finite values, and how many others there are."""
    finite = values[np.isfinite(values)]
    gaps = {"unknown": int(np.isnan(values).sum()), "infinite": int(np.isinf(values).sum())}
    return _columns("extra", finite[:, None], [name])[0] | gaps


def _mean(values: Any, axis: int) -> Any:
    """Only extras can be so large that their sum overflows. A power of two changes no digit."""
    if max(values.max(initial=0), -values.min(initial=0)) <= 1e100:
        return np.mean(values, axis)
    return np.mean(values / 2.0**32, axis) * 2.0**32


def _columns(kind: str, values: Any, given: Any) -> list[dict[str, Any]]:
    """Each column's name and, if there are rows, its least, mean and greatest value."""
    count = values.shape[1]
    figures = {
        key: reduce(values, axis=0).tolist() if len(values) else [None] * count
        for key, reduce in (("least", np.min), ("mean", _mean), ("greatest", np.max))
    }
    return [
        {"name": given[i] if given else f"{kind} {i}"} | {key: figures[key][i] for key in figures}
        for i in range(count)
    ]
