"""Writing a map as constant C arrays, which `abot_map_init` uses where they lie."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Iterable, Iterator
from typing import IO, Any

from adaptbot._core.arrays import Array
from adaptbot._core.files import C_SOURCE, check_output, replacing
from adaptbot._core.progress import progress_bar

_NUMBERS_A_LINE = 4

_HEADING = """\
/*
 * Written by `adaptbot map export`. Fingerprint {fingerprint:016x}.
 *
 *     abot_map_init(memory, sizeof memory, &{name}_space, &{name}_rows, &map, &error);
 */
"""

_DECLARATIONS = """
extern const abot_space {name}_space;
extern const abot_rows {name}_rows;
"""


def is_source(path: str) -> bool:
    """Whether a file's name asks for C."""
    return path.lower().endswith((".c", ".h"))


def name_in_c(path: str) -> str:
    """What the file's identifiers begin with: its own name, as far as C allows."""
    name = re.sub(r"[^A-Za-z0-9]+", "_", os.path.splitext(os.path.basename(path))[0]).strip("_")
    is_free = re.match(r"(?!abot(_|$))[a-z]", name, re.IGNORECASE)
    return name if is_free else f"map_{name}".rstrip("_")


def write_source(map: Any, path: str, progress: bool) -> None:
    """Defines NAME_space and NAME_rows: for the whole program, or in a header for its includer."""
    name, space = name_in_c(path), map.space
    is_header = path.lower().endswith(".h")
    check_output(path, C_SOURCE)
    with replacing(path) as file:
        file.write(_HEADING.format(name=name, fingerprint=map.fingerprint))
        file.write("#pragma once\n" * is_header + "#include <adaptbot/map.h>\n")
        file.write("#include <math.h>\n" * bool(space.extra_names))
        if not is_header:
            file.write(_DECLARATIONS.format(name=name))
        source = _Source(file, name, "static const" if is_header else "const", progress)

        source.field("parameter_count", space.parameter_count)
        source.field("descriptor_count", space.descriptor_count)
        source.field("padding", 0)
        source.bounds("parameter", space.parameter_bounds)
        source.bounds("descriptor", space.descriptor_ranges)
        source.array("const uint32_t", "bins", [str(bins) for bins in space.bins or ()])
        for kind, names in (
            ("parameter", space.parameter_names),
            ("descriptor", space.descriptor_names),
        ):
            source.array("const char *const", f"{kind}_names", [_quoted(x) for x in names or ()])
        source.field(
            "score_name", "NULL" if space.score_name is None else _quoted(space.score_name)
        )
        if space.extra_names:
            source.field("extra_count", len(space.extra_names))
            source.array(
                "const char *const", "extra_names", [_quoted(x) for x in space.extra_names]
            )
        source.end_struct("space")

        source.field("count", len(map))
        source.numbers("parameters", map.parameters)
        source.numbers("descriptors", map.descriptors)
        source.numbers("scores", map.scores[:, None])
        source.field("padding", "NULL")
        if space.extra_names:
            source.numbers("extras", map._extras)
        source.end_struct("rows")


class _Source:
    """Writes arrays at once, and keeps the fields that point to them until their struct ends."""

    def __init__(self, file: IO[str], name: str, storage: str, progress: bool) -> None:
        self.file, self.name, self.storage, self.progress = file, name, storage, progress
        self.fields: list[str] = []

    def field(self, field: str, value: object) -> None:
        self.fields.append(f"    .{field} = {value},\n")

    def array(self, kind: str, field: str, lines: Iterable[str]) -> None:
        """C has no empty arrays, so an empty list becomes NULL."""
        if not lines:
            self.field(field, "NULL")
            return
        self.file.write(f"\nstatic {kind} {self.name}_{field}[] = {{\n")
        self.file.writelines(f"    {line},\n" for line in lines)
        self.file.write("};\n")
        self.field(field, f"{self.name}_{field}")

    def numbers(self, field: str, rows: Array | None) -> None:
        self.array(
            "const double",
            field,
            [] if rows is None or not rows.size else _lines(rows, self.progress),
        )

    def bounds(self, kind: str, pairs: Array | None) -> None:
        for column, end in enumerate(("lower", "upper")):
            self.numbers(f"{kind}_{end}", None if pairs is None else pairs[None, :, column])

    def end_struct(self, kind: str) -> None:
        self.file.write(f"\n{self.storage} abot_{kind} {self.name}_{kind} = {{\n")
        self.file.writelines([f"    .struct_size = sizeof(abot_{kind}),\n", *self.fields, "};\n"])
        self.fields.clear()


def _lines(rows: Array, progress: bool) -> Iterator[str]:
    """Each row begins a line, and each number reads back to the bit."""
    with progress_bar(progress, len(rows), " rows", delay=1) as bar:
        for row in rows:
            numbers = [*map(_literal, row.tolist())]
            for start in range(0, len(numbers), _NUMBERS_A_LINE):
                yield ", ".join(numbers[start : start + _NUMBERS_A_LINE])
            bar.update()


def _literal(number: float) -> str:
    return (
        repr(number) if math.isfinite(number) else repr(number).replace("inf", "infinity").upper()
    )


def _quoted(text: str) -> str:
    """A string literal in ASCII. A question mark is escaped too, since two begin a trigraph."""
    characters = (
        chr(byte) if 32 <= byte < 127 and byte not in b'"\\?' else f"\\{byte:03o}"
        for byte in text.encode(errors="surrogateescape")
    )
    return f'"{"".join(characters)}"'
