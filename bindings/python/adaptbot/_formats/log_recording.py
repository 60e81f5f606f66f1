"""The rows of a recording: its chosen fields, or a listing of what there is to choose."""

from __future__ import annotations

import contextlib
import heapq
import math
import re
from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np

from adaptbot._core.arrays import Array
from adaptbot._core.words import count_of
from adaptbot._formats.bag_files import MCAP, ROS1, SQLITE, ZSTD, start_of
from adaptbot._formats.bags import METADATA, Bag
from adaptbot._formats.log_channels import choose, matches, matching
from adaptbot._formats.log_sampler import Timing, sampler_for
from adaptbot._formats.log_timeline import STEPS_IN_A_GAP
from adaptbot._formats.messages import Message
from adaptbot._formats.table_header import Lacking, listing
from adaptbot._formats.ulog import ULOG, Ulog
from adaptbot.errors import FormatError

# All of these are chosen, not derived.
_FIRST_MESSAGES = 400
"""Of a topic, which show its rate and its stamps."""
_ROWS_AT_ONCE = 2048
_MOST_LISTED = 40


def is_recording(path: str) -> bool:
    """By its first bytes. A pipe is never one, since they could not be read again."""
    file = Path(path)
    if path == "-" or not file.is_file():
        return path != "-" and file.is_dir()
    return file.name == METADATA or start_of(file).startswith((MCAP, ROS1, SQLITE, ZSTD, ULOG))


def _may_name(pattern: str, topic: str) -> bool:
    """Whether a pattern may match some field of a topic."""
    start = re.split(r"\.|(?<=\*)", pattern.removeprefix("/"))[0]
    return matches(topic.removeprefix("/"), start)


def _outline(names: Sequence[str], topic: str) -> str:
    """Fields for a listing, with each array once, and the names of its items if they have any."""
    fields: dict[str, list[str]] = {}
    for name in (x.removeprefix(f"{topic}.") for x in names):
        fields.setdefault(re.sub(r"\[.*?\]", "[*]", name), []).append(name)
    parts = []
    for first, *others in fields.values():
        if "[0]" in first or len(others) > _MOST_LISTED:
            parts.append(first + f" and {len(others)} more" * bool(others))
        else:
            parts.append(" ".join([first, *(name[name.index("[") :] for name in others)]))
    return ", ".join(parts[:_MOST_LISTED]) + ", ..." * (len(parts) > _MOST_LISTED) or "no fields"


def _meant(pattern: str, names: Sequence[str]) -> list[str]:
    """What a pattern may stand for, if it lacks its topic or has another tool's separators."""
    words = re.findall(r"\w+", pattern)
    form = re.compile(r".*?\b" + r"\W+".join(words) + r"[^.\[]*", re.IGNORECASE)
    found = {match[0]: None for name in names if words and (match := form.match(name))}
    return [] if matching(names, pattern) else list(found)


class Recording:
    """A bag or a ULog. What it must unpack lasts as long as the stack."""

    def __init__(self, path: str, remark: Callable[[str], None], stack: contextlib.ExitStack):
        file, self._remark = Path(path), remark
        is_ulog = file.is_file() and start_of(file).startswith(ULOG)
        self._source = Ulog(file, remark) if is_ulog else Bag(file, remark, stack)
        self._topics: dict[str, str] = {}  # of each field that has been seen
        self._first: dict[str, list[Message]] = {}
        self._numbers: list[str] = []

    def _survey(self, patterns: Sequence[str]) -> None:
        for topic in self._source.topics(lambda x: any(_may_name(p, x) for p in patterns)):
            own = [pattern for pattern in patterns if _may_name(pattern, topic)]
            is_named = any("*" not in pattern.partition(".")[0] for pattern in own)
            with contextlib.suppress(*[] if is_named else [FormatError]):
                self._survey_topic(topic, own, is_named)

    def _survey_topic(self, topic: str, patterns: Sequence[str], is_named: bool) -> None:
        """Finds its fields. A joint may first appear at any time, so a pattern takes all of it."""
        first = self._first[topic] = []
        unseen, last = set(patterns), None
        for count, message in enumerate(self._source.messages(topic)):
            if message.names != last:
                last = message.names
                for name, value in zip(message.names, message.values, strict=True):
                    if name not in self._topics:
                        self._topics[name] = topic
                        self._numbers += [name] * isinstance(value, int | float)
                        unseen.discard(name)
            if count < _FIRST_MESSAGES:
                first += [message._replace(values=(), points=None)] * (not message.is_lost)
            elif not unseen:
                return
            elif count == _FIRST_MESSAGES and not is_named:
                own = [name for name, its in self._topics.items() if its == topic]
                if not any(matching(own, pattern) for pattern in patterns):
                    return

    def _refuse(self, pattern: str, fault: str) -> FormatError:
        """Lists the topics that the pattern names, or else all."""
        topics = self._source.topics(lambda topic: _may_name(pattern, topic))
        if not topics:
            topics = self._source.topics(lambda _: True)
            fault = (
                "no topic is named" if pattern == "behaviour" else f"no topic matches {pattern!r}"
            )
        listed: list[str] = []
        for topic, (kind, count) in topics.items():
            names = [name for name, its in self._topics.items() if its == topic]
            try:
                sound = (x.names for x in self._source.messages(topic) if not x.is_lost)
                names = names or list(next(sound, ()))
                listed += names
                fields = _outline(names, topic)
            except FormatError as error:
                fields = str(error)
            self._remark(f"{topic} ({kind}, {count_of(count, 'message')}): {fields}")
        if not topics:
            return FormatError("there is no topic in it that can be read")
        if pattern != "behaviour" and (meant := _meant(pattern, listed)):
            return Lacking(f"{fault}: did you mean {'one of ' * (len(meant) > 1)}{listing(meant)}?")
        return Lacking(
            f"{fault}: give --behaviour or --signals a TOPIC.FIELD of {listing(list(topics))}"
        )

    def _merged(self, names: Sequence[str]) -> Iterator[Message]:
        """Each topic is read by itself, since a converted bag may have one after another."""
        topics = dict.fromkeys(self._topics[name] for name in names)
        return heapq.merge(*map(self._source.messages, topics), key=attrgetter("received"))

    def behaviours(self, patterns: Sequence[str]) -> Iterator[tuple[Array, list[list[Any]]] | None]:
        """Blocks of times and each field's cells, and `None` where the clock was set forward."""
        self._survey(patterns)
        cells: dict[str, Any] = {}
        for pattern in patterns:
            found = matching(list(self._topics), pattern)
            if len(found) != 1:
                fault = f"{len(found)} fields match" if found else "no field matches"
                raise self._refuse(pattern, f"{fault} {pattern!r}")
            cells[found[0]] = None
        topics = {self._topics[name] for name in cells}
        timing = Timing(self._first[min(topics)], trust_stamps=len(topics) == 1)

        rows, time, blank = [], -math.inf, [None] * len(cells)
        for message in self._merged(list(cells)):
            if message.is_lost:
                rows += [(time, *blank)] * (time > -math.inf)
                continue
            fields = dict(zip(message.names, message.values, strict=True))
            cells |= {name: fields[name] for name in cells if name in fields}
            if None not in cells.values():
                if timing.leaps(message):
                    yield from [_columns(rows), None] if rows else [None]
                    rows = []
                time = timing.of(message)
                rows.append((time, *cells.values()))
            if len(rows) >= _ROWS_AT_ONCE:
                yield _columns(rows)
                rows = []
        # Other topics show how long the last visit went on.
        yield _columns([*rows, (max(timing.at(self._source.end), time), *blank)])

    def choose(self, patterns: Sequence[str]) -> list[str]:
        """The numeric fields that match each pattern in turn."""
        self._survey(patterns)
        for pattern in patterns:
            if not matching(self._numbers, pattern):
                raise self._refuse(pattern, f"no field of numbers matches {pattern!r}")
        return choose(self._numbers, patterns)

    def channels(
        self, names: Sequence[str], commands: Sequence[str]
    ) -> Iterator[tuple[Array, Array | None]]:
        """Blocks of times and rows. A last time with no row shows that the recording went on."""
        topics = {self._topics[name] for name in names}
        sampler = sampler_for(names, commands, [x for each in topics for x in self._first[each]])
        timing = sampler.timing
        for message in self._merged(names):
            if not message.is_lost:
                sampler.add(message)
            if len(sampler) >= _ROWS_AT_ONCE:
                yield sampler.take(_ROWS_AT_ONCE)
        times, rows = sampler.take()
        if len(times):
            yield times, rows
            if (end := timing.at(self._source.end)) > times[-1] + STEPS_IN_A_GAP * timing.period:
                yield np.array([end]), None


def _columns(rows: list[tuple[Any, ...]]) -> tuple[Array, list[list[Any]]]:
    times, *columns = map(list, zip(*rows, strict=True))
    return np.array(times), columns
