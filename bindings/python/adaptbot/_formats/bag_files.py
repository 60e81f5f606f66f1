"""The records in one file of a bag, from its start to wherever it stops making sense.

The readers of `rosbags` need a file's index, which a crash leaves unwritten, and hold that of a
ROS 1 bag in memory. These need none. They follow "MCAP Format Specification" and "Bags/Format/2.0".
"""

from __future__ import annotations

import bz2
import contextlib
import io
import os
import shutil
import sqlite3
import struct
import sys
import tempfile
import zlib
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

from adaptbot.errors import FormatError

MCAP, ROS1, SQLITE, ZSTD = b"\x89MCAP0\r\n", b"#ROSBAG V", b"SQLite format 3\0", b"\x28\xb5\x2f\xfd"
"""How each kind of file begins."""

MAX_RECORD = 1 << 28
"""Bytes in a message or a chunk."""

Record = tuple[int, int, bytes]
"""A channel's number, the nanosecond at which the message was received, and the message."""
LOST: Record = -1, 0, b""
"""Stands where messages are missing."""


class Channel(NamedTuple):
    """A topic, and what its messages are."""

    topic: str
    type: str
    encoding: str
    definition: str


class _Torn(Exception):
    """The file makes no sense from here on."""


_DAMAGE = _Torn, EOFError, struct.error, UnicodeError, LookupError, sqlite3.DatabaseError


def _zstd() -> Any:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd
    return zstd


def decompressed(data: bytes, method: str) -> bytes:
    """As much as is there, if the data is cut short. Nothing, if it is damaged."""
    if method in ("", "none"):
        return data
    import lz4.frame

    zstd = _zstd()
    makers = {
        "bz2": bz2.BZ2Decompressor,
        "lz4": lz4.frame.LZ4FrameDecompressor,
        "zstd": zstd.ZstdDecompressor,
    }
    if method not in makers:
        raise FormatError(f"its compression, {method!r:.40}, is not one of {', '.join(makers)}")
    try:
        return bytes(makers[method]().decompress(data, MAX_RECORD))
    except (OSError, RuntimeError, zstd.ZstdError):
        return b""


def _exactly(file: IO[bytes], size: int) -> bytes:
    if size > MAX_RECORD or len(data := file.read(size)) < size:
        raise _Torn
    return data


def _sized(file: IO[bytes]) -> bytes:
    return _exactly(file, int.from_bytes(_exactly(file, 4), "little"))


class BagFile:
    """A file that holds nothing, as one just begun does. Reading others fills in the attributes."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.channels: dict[int, Channel] = {}
        self.stated_count: int | None = None
        """How many messages the file says that it has."""
        self.is_whole = self.has_damage = False

    def records(self, wanted: Collection[int]) -> Iterator[Record]:
        """All, in the order written. Those of other channels may come without their messages."""
        with contextlib.suppress(*_DAMAGE):
            yield from self._records(wanted)

    def _records(self, wanted: Collection[int]) -> Iterator[Record]:
        return iter(())

    def _chunk(self, records: Iterator[Record], is_sound: bool) -> Iterator[Record]:
        """A chunk's length is known, so the file can go on after one that is damaged."""
        with contextlib.suppress(*_DAMAGE):
            yield from records
            if is_sound:
                return
        self.has_damage = True
        yield LOST


class _Mcap(BagFile):
    FOOTER, SCHEMA, CHANNEL, MESSAGE, CHUNK, STATISTICS = 2, 3, 4, 5, 6, 11

    def _records(self, wanted: Collection[int]) -> Iterator[Record]:
        self._schemas: dict[int, tuple[str, str]] = {0: ("", "")}
        with open(self.path, "rb") as file:
            file.read(len(MCAP))
            yield from self._section(file, is_chunk=False)

    def _section(self, file: IO[bytes], is_chunk: bool) -> Iterator[Record]:
        while head := file.read(9):
            op, size = struct.unpack("<BQ", head)
            if op == self.MESSAGE:
                body = _exactly(file, size)
                channel, _, received = struct.unpack_from("<HIQ", body)
                yield channel, received, body[22:]
            elif op == self.CHUNK and not is_chunk and size <= MAX_RECORD:
                yield from self._unpack(file.read(size), size)
            elif op in (self.SCHEMA, self.CHANNEL, self.STATISTICS):
                self._note(op, io.BytesIO(_exactly(file, size)))
            elif op == self.FOOTER:
                self.is_whole = True
                return
            elif op in (0, self.CHUNK) or size >> 48:
                raise _Torn
            else:
                file.seek(size, io.SEEK_CUR)

    def _unpack(self, body: bytes, size: int) -> Iterator[Record]:
        chunk = io.BytesIO(body)
        _, _, length, checksum = struct.unpack("<QQQI", chunk.read(28))
        method = _sized(chunk).decode()
        (stored,) = struct.unpack("<Q", chunk.read(8))
        data = decompressed(chunk.read(min(stored, size)), method)
        if checksum and len(body) == size and zlib.crc32(data) != checksum:
            data = b""
        yield from self._chunk(self._section(io.BytesIO(data), True), len(data) == length)

    def _note(self, op: int, body: IO[bytes]) -> None:
        if op == self.STATISTICS:
            (self.stated_count,) = struct.unpack("<Q", body.read(8))
        elif op == self.SCHEMA:
            (number,) = struct.unpack("<H", body.read(2))
            name, _, text = (_sized(body).decode(errors="replace") for _ in range(3))
            self._schemas[number] = name, text
        else:
            number, schema = struct.unpack("<HH", body.read(4))
            topic, encoding = _sized(body).decode(), _sized(body).decode()
            name, text = self._schemas.get(schema, ("", ""))
            self.channels[number] = Channel(topic, name, encoding, text)


def _fields(header: bytes) -> dict[bytes, bytes]:
    fields, at = {}, 0
    while at < len(header):
        end = at + 4 + int.from_bytes(header[at : at + 4], "little")
        name, equals, value = header[at + 4 : end].partition(b"=")
        if not equals:
            raise _Torn
        fields[name], at = value, end
    return fields


class _Ros1(BagFile):
    MESSAGE, CHUNK, CHUNK_INFO, CONNECTION = 2, 5, 6, 7

    def _records(self, wanted: Collection[int]) -> Iterator[Record]:
        with open(self.path, "rb") as file:
            if file.readline(80) != b"#ROSBAG V2.0\n":
                raise FormatError("it is not a whole bag of version 2.0: try `rosbag fix`")
            header, _ = _fields(_sized(file)), _sized(file)
            if header.get(b"encryptor"):
                raise FormatError("it is encrypted: try `rosbag decrypt`")
            counts: list[int] = []
            yield from self._section(file, counts)
        chunks = int.from_bytes(header[b"chunk_count"], "little")
        if any(header[b"index_pos"]) and len(counts) == chunks:
            self.is_whole, self.stated_count = True, sum(counts)

    def _section(self, file: IO[bytes], counts: list[int] | None) -> Iterator[Record]:
        """Inside a chunk there are no `counts`, which the index gives for each chunk."""
        while head := file.read(4):
            header = _fields(_exactly(file, *struct.unpack("<I", head)))
            op = header[b"op"][0]
            if op == self.CHUNK and counts is not None:
                yield from self._unpack(file, header)
                continue
            body = _sized(file)
            if op == self.MESSAGE:
                number, seconds, rest = struct.unpack("<III", header[b"conn"] + header[b"time"])
                yield number, seconds * 10**9 + rest, body
            elif op == self.CONNECTION:
                about = _fields(body)
                texts = header[b"topic"], about[b"type"], b"ros1", about[b"message_definition"]
                number = int.from_bytes(header[b"conn"], "little")
                self.channels[number] = Channel(*(x.decode(errors="replace") for x in texts))
            elif op == self.CHUNK_INFO and counts is not None:
                counts.append(sum(count for _, count in struct.iter_unpack("<II", body)))

    def _unpack(self, file: IO[bytes], header: dict[bytes, bytes]) -> Iterator[Record]:
        length, size = struct.unpack("<II", header[b"size"] + file.read(4))
        if size > MAX_RECORD:
            raise _Torn
        # The chunk that was open in a crash has no size yet, and runs to the end of the file.
        data = decompressed(file.read(size or MAX_RECORD), header[b"compression"].decode())
        yield from self._chunk(self._section(io.BytesIO(data), None), len(data) == length)


class _Sqlite(BagFile):
    def __init__(self, path: Path, stack: contextlib.ExitStack) -> None:
        # A crash leaves the last messages in a journal, and to take them in changes the files.
        journals = [Path(f"{path}-{name}") for name in ("wal", "journal")]
        journals = [each for each in journals if each.is_file() and each.stat().st_size]
        with open(path, "rb") as file:  # by "Database File Format", in which 1 means 65,536
            page, pages = struct.unpack(">16xH10xI", file.read(32).ljust(32, b"\0"))
        size, page = path.stat().st_size, page if page > 1 else 1 << 16
        self._is_short = size < page * pages and not journals
        # SQLite would fill a torn page with zeros, which pass for readings.
        if journals or size % page:
            folder = _temporary_folder(stack)
            for each in path, *journals:
                shutil.copyfile(each, folder / each.name)
            path = folder / path.name
            os.truncate(path, size - size % page)
        super().__init__(path)
        self._address = path.absolute().as_uri() + "?immutable=1" * (not journals)

    def _records(self, wanted: Collection[int]) -> Iterator[Record]:
        with contextlib.closing(sqlite3.connect(self._address, uri=True)) as database:
            ask = database.execute
            ask("PRAGMA writable_schema = ON")  # or a file shorter than its header says is refused
            tables = {name for (name,) in ask("SELECT name FROM sqlite_master")}
            if tables and not tables >= {"topics", "messages"}:
                raise FormatError("it is an SQLite database, but not a bag")
            texts = {}
            if "message_definitions" in tables:
                query = "SELECT topic_type, encoded_message_definition FROM message_definitions"
                texts = dict(ask(query))
            for number, *about in ask("SELECT id, name, type, serialization_format FROM topics"):
                self.channels[number] = Channel(*map(str, [*about, texts.get(about[1], "")]))
            data = f"CASE WHEN topic_id IN ({','.join('?' * len(wanted))}) THEN data ELSE x'' END"
            query = f"SELECT topic_id, timestamp, {data} FROM messages ORDER BY id"
            for record in ask(query, list(wanted)):
                is_sound = tuple(map(type, record)) == (int, int, bytes)
                self.has_damage |= not is_sound
                yield record if is_sound else LOST
            self.is_whole = not self._is_short


def _temporary_folder(stack: contextlib.ExitStack) -> Path:
    return Path(stack.enter_context(tempfile.TemporaryDirectory()))


def start_of(path: Path) -> bytes:
    """The bytes that tell a file's kind."""
    with open(path, "rb") as file:
        return file.read(len(SQLITE))


def open_file(path: Path, stack: contextlib.ExitStack) -> BagFile:
    """The reader for a file's kind. What it must unpack lasts as long as the stack."""
    if start_of(path).startswith(ZSTD):
        zstd, packed, path = _zstd(), path, _temporary_folder(stack) / path.name
        torn = contextlib.suppress(EOFError, zstd.ZstdError)
        with zstd.open(packed) as source, open(path, "wb") as target, torn:
            target.writelines(iter(source.read1, b""))
    start = start_of(path)
    if start == SQLITE:
        return _Sqlite(path, stack)
    if start.startswith((MCAP, ROS1)):
        return _Mcap(path) if start.startswith(MCAP) else _Ros1(path)
    if len(start) == len(SQLITE) and any(start):
        raise FormatError(f"{path.name} holds no bag: if it is a compressed text, unpack it")
    return BagFile(path)
