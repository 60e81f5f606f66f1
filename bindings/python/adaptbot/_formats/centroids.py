"""Files of centroids: NumPy's .npy, as pyribs takes, or a table with or without a header."""

from __future__ import annotations

import contextlib
import itertools
import re
from collections.abc import Iterator, Sequence

import numpy as np

from adaptbot._core.arrays import Array, converted
from adaptbot._formats.table_columns import Columns, Wanted
from adaptbot._formats.table_header import (
    MAX_TITLE_LINES,
    Header,
    Lacking,
    cells_of,
    find_header,
    trimmed,
)
from adaptbot._formats.table_numbers import is_no_number, read_numbers
from adaptbot._formats.tables import Text, reading
from adaptbot.errors import ArgumentError, FormatError

_BEGINS_WITH_A_NUMBER = re.compile(
    r"""[\s"'(\[]*[-+\N{MINUS SIGN}]?(\.?\d|nan\b|inf\b)""", re.IGNORECASE
)


def read_centroids(path: str, names: Sequence[str]) -> Array:
    """A row for each centroid, and a column for each of these descriptors."""
    if path.lower().endswith(".npy"):
        return _read_npy(path, len(names))
    with reading(path, "utf-8-sig", "save it as UTF-8, or as .npy", progress=False) as text:
        header, blocks = _find_columns(text, names)
        (_, others, last), _ = read_numbers(blocks, header, None, every_row=not header.is_written)
    return np.column_stack([others, last])  # the last was read as a score


def _read_npy(path: str, width: int) -> Array:
    with open(path, "rb") as file:
        try:
            return converted("the centroids", np.lib.format.read_array(file), (None, width))
        except ArgumentError as error:
            raise FormatError(f"{path}: {error}") from None
        except ValueError as error:
            raise FormatError(
                f"{path}: this is not an array that numpy.save wrote: {error}"
            ) from None


def _find_columns(text: Text, names: Sequence[str]) -> tuple[Header[Columns], Iterator[str]]:
    """By name if a header has every descriptor's, or else by position; and the blocks of rows."""
    start = list(itertools.islice(text.lines, MAX_TITLE_LINES + 2))
    with contextlib.suppress(Lacking):
        header, rest = find_header(start, Wanted([], names[:-1], names[-1]).place)
        return header, text.blocks(rest)

    start = [line.replace("\t", " ") for line in start]
    header = _by_position(start, names)
    return header, (block.replace("\t", " ") for block in text.blocks(start[header.line :]))


def _by_position(lines: list[str], names: Sequence[str]) -> Header[Columns]:
    """The rows start at the first line that begins with a number."""
    first = next((i for i, line in enumerate(lines) if _BEGINS_WITH_A_NUMBER.match(line)), None)
    if first is None:
        raise FormatError("no line begins with a number: give a centroid a line")
    above = next((line for line in reversed(lines[:first]) if line.strip()), "")
    width = len(names)

    def place(cells: list[str]) -> list[str]:
        if len(cells) != width + is_numbered or any(map(is_no_number, cells)):
            raise Lacking
        return cells

    # pandas and R put the row's number first, under no name.
    is_numbered = bool(re.match(r'("")?[,;|] *[^,;|\s]|"" ', above))
    try:
        row, _ = find_header([lines[first]], place, is_written=False)
    except Lacking:
        raise FormatError(
            f"line {first + 1} must have a plain number for each descriptor and nothing else, "
            f"unless a header names them all: {', '.join(names):.200}"
        ) from None

    cells, heads = row.places, trimmed(cells_of(above, row.separator))
    if cells == [str(i) for i in range(width)] and not above:
        raise FormatError(
            f"line {first + 1} could be pandas' column numbers: remove it, or write its 0 as 0.0"
        )
    if len(heads) == len(cells):
        if not (is_numbered or above.startswith("# ") or all(map(is_no_number, heads))):
            raise FormatError(f"{above.strip()!r:.80} is neither a header nor a row of numbers")
        _check_order(heads[is_numbered:], names)
    *others, last = range(is_numbered, len(cells))
    columns = ["row"] * is_numbered + list(names)
    places = Columns([], others, last)
    return Header(lines[:first], False, row.separator, columns, len(columns), places, True)


def _check_order(heads: list[str], names: Sequence[str]) -> None:
    keys = [name.casefold() for name in names]
    for head, key in zip(heads, keys, strict=True):
        word = re.split(r"\s*[(\[]", head)[0].casefold()  # less any unit
        if word in keys and word != key:
            raise FormatError(
                f"the header has {head!r} out of place: name the columns {', '.join(names):.200}"
            )
