"""Maps as tables with a header."""

from __future__ import annotations

import codecs
import contextlib
import csv
import gzip
import io
import itertools
import os
import zlib
from collections.abc import Generator, Iterable, Iterator
from typing import IO, Any

import numpy as np

from adaptbot._core.arrays import Array
from adaptbot._core.files import TABLE, Path, check_output, replacing
from adaptbot._core.progress import progress_bar
from adaptbot._formats.table_columns import Columns, Wanted, heading_of
from adaptbot._formats.table_header import Header, find_header
from adaptbot._formats.table_numbers import Mark, read_numbers
from adaptbot.errors import ArgumentError, FormatError

MAX_LINE = 256 << 20

# In characters. The first is short, since it is read a row at a time to learn the decimal mark.
_FIRST_BLOCK, _BLOCK = 1 << 16, 1 << 19
_CELLS_A_WRITE = 100_000
_NO_TABLE = "the file is not a table, but binary data: save it as CSV"
_NO_HEADER = "the file has no header; for a research code's file, give its layout"


class Text:
    """A file's `lines`, as far as its header, and then its `blocks`."""

    def __init__(self, blocks: Iterator[str]) -> None:
        self._blocks, self._begun = blocks, io.StringIO()
        self.lines = self._lines()

    def _lines(self) -> Generator[str, None, None]:
        for block in self._blocks:
            self._begun = io.StringIO(block)
            yield from iter(self._begun.readline, "")

    def blocks(self, rest: Iterable[str]) -> Iterator[str]:
        """Runs of whole lines, which begin with those that a reader of `lines` has left over."""
        self.lines.close()
        first = "".join(rest) + self._begun.read()
        return itertools.chain(filter(None, [first]), self._blocks)


def read_table(
    path: Path,
    wanted: Wanted,
    decimal_mark: Mark | None,
    every_row: bool,
    encoding: str,
    progress: bool,
) -> tuple[tuple[Array, Array, Array], dict[str, Array], Header[Columns]]:
    """A table's parameters, descriptors and scores; its extras; and its header."""
    remedy = "give its encoding, such as cp1252 or utf-16"
    with reading(path, encoding, remedy, progress) as text:
        header, rest = find_header(text.lines, wanted.place, if_none=_NO_HEADER)
        return *read_numbers(text.blocks(rest), header, decimal_mark, every_row), header


@contextlib.contextmanager
def reading(path: Path, encoding: str, remedy: str, progress: bool) -> Iterator[Text]:
    """A text file, which may be gzipped. Errors within get the file's name."""
    name = os.fspath(path)
    try:
        "".encode(encoding)
    except LookupError:
        raise ArgumentError(f"there is no encoding {encoding!r}") from None
    opener: Any = gzip.open if _is_gzip(name) else open
    size = None if _is_gzip(name) else os.path.getsize(name)
    try:
        with (
            opener(name, "rt", encoding=encoding) as file,
            progress_bar(progress, size, "B") as bar,
        ):
            yield Text(_blocks(file, bar))
    except (FormatError, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise FormatError(f"{name}: {error}") from None
    except UnicodeError as error:
        data = getattr(error, "object", b"")
        is_binary = b"\0" in data and data[:2] not in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        no_text = f"the file is not {encoding.removesuffix('-sig')} text: {remedy}"
        raise FormatError(f"{name}: {_NO_TABLE if is_binary else no_text}") from None


def _is_gzip(path: Path) -> bool:
    return os.fspath(path).lower().endswith(".gz")


def _blocks(file: IO[str], bar: Any) -> Iterator[str]:
    """Runs of whole lines, within the limit on their length."""
    text = file.read(_FIRST_BLOCK)
    if "\0" in text.rstrip("\0") or text[:1] == "\0":  # a crash may leave them at the end
        raise FormatError(_NO_TABLE)
    while text:
        end = file.readline(MAX_LINE)
        if len(end) == MAX_LINE:
            raise FormatError(f"a line is longer than the limit of {MAX_LINE >> 20} MiB")
        bar.update(len(text) + len(end))
        yield text + end
        text = file.read(_BLOCK)


def write_table(
    path: Path,
    rows: tuple[Array, Array, Array],
    extras: dict[str, Array],
    cells: list[int] | None,
    progress: bool,
) -> None:
    """Writes the columns that pyribs' archives have as a data frame, with its row numbers."""
    if _is_gzip(path):
        raise ArgumentError(f"{os.fspath(path)}: a table is written as plain text: leave out .gz")
    check_output(path, TABLE)
    parameters, descriptors, scores = rows
    names = [
        "",
        *(f"solution_{i}" for i in range(parameters.shape[1])),
        "objective",
        *(f"measures_{i}" for i in range(descriptors.shape[1])),
        *map(heading_of, extras),
        *["index"] * (cells is not None),
    ]
    step = 1 + _CELLS_A_WRITE // len(names)
    with replacing(path) as file, progress_bar(progress, len(scores), " rows") as bar:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(names)
        for start in range(0, len(scores), step):
            part = slice(start, start + step)
            columns = parameters, scores, descriptors, *extras.values()
            block = np.column_stack([column[part] for column in columns]).tolist()
            writer.writerows(
                [i, *row, cells[i]] if cells else [i, *row] for i, row in enumerate(block, start)
            )
            bar.update(len(block))
