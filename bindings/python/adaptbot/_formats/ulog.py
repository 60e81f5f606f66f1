"""PX4's ULog, through `pyulog`, with a bag's methods. It follows PX4's "ULog File Format"."""

from __future__ import annotations

import contextlib
import io
import statistics
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from adaptbot._core.system import needing_extra
from adaptbot._core.words import count_of
from adaptbot._formats.messages import CLOCKS, Message
from adaptbot.errors import FormatError

ULOG = b"ULog\x01\x12\x35"
"""How the file begins."""

_HEAD = 3
"""The bytes before each message."""
_ROWS_AT_ONCE = 1024
_LAST_MESSAGES = 5
"""Whose median time is the log's end, since a lone one may be stamped by an earlier boot."""


class _File(io.BufferedReader):
    """Notes what `pyulog` passes over: an end inside a message, and the topics not asked for."""

    def __init__(self, path: Path) -> None:
        super().__init__(io.FileIO(path))
        self.is_torn = self._is_data_next = False
        self.last_stamps = deque[bytes](maxlen=_LAST_MESSAGES)

    def read(self, size: int | None = -1, /) -> bytes:
        data = super().read(size)
        self.is_torn |= len(data) != size and (bool(data) or size != _HEAD)
        if self._is_data_next and len(data) == size:
            self.last_stamps.append(data[2:10])
        self._is_data_next = size == _HEAD and data[2:] == b"D"
        return data


class Ulog:
    """Only the topics that are asked for are held in memory."""

    def __init__(self, path: Path, remark: Callable[[str], None]) -> None:
        self._path, self._remark = path, remark
        self._formats = self._load(parse_header_only=True)[0].message_formats
        self._series: dict[str, Any] = {}
        self._start, self._has_remarked = 0.0, False
        self.end = 0.0
        """The time of the last messages, on any topic."""

    def _load(self, **options: Any) -> tuple[Any, _File]:
        with needing_extra("ulog", f"{self._path}: reading a ULog needs pyulog"):
            from pyulog import ULog

        # It prints its warnings where the alarms go, and raises many kinds of error.
        with _File(self._path) as file, contextlib.redirect_stdout(io.StringIO()):
            try:
                return ULog(file, **options), file
            except (OSError, MemoryError):
                raise
            except Exception as cause:
                raise FormatError(f"it cannot be read as a ULog: {cause!s:.100}") from None

    def topics(self, is_wanted: Callable[[str], bool]) -> dict[str, tuple[str, int]]:
        """Some topics' types, and their numbers of messages. A second instance is NAME/1."""
        names = [x for x in self._formats if any(is_wanted(_topic(x, i)) for i in range(16))]
        log, file = self._load(message_name_filter_list=names)
        self._series = {_topic(each.name, each.multi_id): each for each in log.data_list}
        self._start = log.start_timestamp / 10**6
        # PX4 puts each timestamp first, though the format does not demand it.
        later = (name for each in self._formats.values() for _, _, name in each.fields[1:])
        if file.last_stamps and "timestamp" not in later:
            stamps = (int.from_bytes(each, "little") for each in file.last_stamps)
            self.end = statistics.median_low(stamps) / 10**6
        if not self._has_remarked:
            self._remark_on(log, file.is_torn)
        return {
            topic: (each.name, len(each.data["timestamp"]))
            for topic, each in self._series.items()
            if is_wanted(topic)
        }

    def _remark_on(self, log: Any, is_torn: bool) -> None:
        self._has_remarked = True
        if is_torn or log.file_corruption:
            self._remark("it is cut short or damaged, as by a crash; reading the whole messages")
        if log.dropouts:
            seconds = sum(each.duration for each in log.dropouts) / 1000
            self._remark(f"its logger had {count_of(len(log.dropouts), 'dropout')}, of {seconds} s")

    def messages(self, topic: str) -> Iterator[Message]:
        """In the order written."""
        series = self._series[topic]
        fields = [
            each.field_name
            for each in series.field_data
            if each.type_str != "char"
            and each.field_name not in CLOCKS
            and "_padding" not in each.field_name
        ]
        names, stamps = tuple(f"{topic}.{field}" for field in fields), series.data["timestamp"]
        if stamps.dtype.itemsize < 8:
            raise FormatError(f"the times of {topic} have under 64 bits, which PX4's never have")
        times = stamps / 10**6
        # A topic's first message is its latest when logging began, however long before.
        times[0] = max(times[0], np.min(times[1:2], initial=self._start))
        for start in range(0, len(times), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            columns = (series.data[field][rows].tolist() for field in fields)
            for time, *values in zip(times[rows].tolist(), *columns, strict=True):
                yield Message(time, 0, topic, names, values, is_lost=not time)


def _topic(name: str, instance: int) -> str:
    return f"{name}/{instance}" if instance else name
