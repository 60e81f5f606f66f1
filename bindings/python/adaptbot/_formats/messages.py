"""A message of a recording as named values, and how to make one of a ROS message.

This goes by attributes alone, so it takes the messages of `rosbags` and of `rclpy` alike.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

MAX_ITEMS = 4096
"""A longer array, such as an image, has no fields."""

CLOCKS = "timestamp", "timestamp_sample"
"""PX4's fields of times, which are no signals."""

_LABELS = "name", "joint_names", "interface_names"
"""A list of texts with such a name says what the items of the arrays beside it are."""
_PLAIN = int, float, str
_NO_FIELDS = "Header", "MultiArrayLayout", "Time", "Duration"


class Message(NamedTuple):
    """Times are in seconds."""

    received: float
    stamp: float
    """Or 0, if it has none."""
    topic: str
    names: tuple[str, ...] = ()
    """Each as TOPIC.FIELD."""
    values: Sequence[Any] = ()
    points: Sequence[tuple[float, Sequence[float]]] | None = None
    """Of a trajectory, which starts at its stamp: the time from then, and the values to reach."""
    is_lost: bool = False
    """Whether it only marks where messages are missing."""


def message_of(ros: Any, topic: str, received: float) -> Message:
    """Names each number and text in a ROS message."""
    stamp = getattr(getattr(ros, "header", ros), "stamp", None)
    time = _seconds(stamp) if hasattr(stamp, "nanosec") else 0
    cls: type = type(ros)
    if _kind(cls) != "JointTrajectory":
        return Message(received, time, topic, *_flattened(ros, topic, ()))
    points = [_flattened(point, topic, tuple(ros.joint_names)) for point in ros.points]
    names, values = points[0] if points else ((), [])
    course = [
        (_seconds(point.time_from_start), flat[1])
        for point, flat in zip(ros.points, points, strict=True)
        if flat[0] == names
    ]
    return Message(received, time, topic, names, values, course)


def _seconds(time: Any) -> float:
    """Dividing integers rounds once, as reading the decimal would."""
    return (int(time.sec) * 10**9 + int(time.nanosec)) / 10**9


@cache
def _kind(cls: type) -> str:
    return cls.__name__.rpartition("__")[2]


@cache
def _fields(cls: type) -> tuple[str, ...]:
    if hasattr(cls, "get_fields_and_field_types"):
        names = list(cls.get_fields_and_field_types())
    else:  # what has a default is a constant of the type
        names = [x.name for x in dataclasses.fields(cls) if x.default is dataclasses.MISSING]
    return () if _kind(cls) in _NO_FIELDS else tuple(x for x in names if x not in CLOCKS)


@lru_cache(256)
def _items(path: str, labels: Sequence[Any]) -> tuple[str, ...]:
    return tuple(f"{path}[{label}]" for label in labels)


def _flattened(ros: Any, path: str, labels: tuple[str, ...]) -> tuple[tuple[str, ...], list[Any]]:
    names: list[str] = []
    values: list[Any] = []
    _add_fields(ros, path, labels, names, values)
    return tuple(names), values


def _add_fields(
    ros: Any, path: str, labels: tuple[str, ...], names: list[str], values: list[Any]
) -> None:
    for field in _LABELS:
        if _is_texts(texts := getattr(ros, field, None)) and texts:
            labels = tuple(texts)
    cls: type = type(ros)
    for field in _fields(cls):
        name, value = f"{path}.{field}", getattr(ros, field)
        if isinstance(value, _PLAIN) or _is_texts(value):
            names.append(name)
            values.append(value)
        elif not hasattr(value, "__len__"):
            _add_fields(value, name, labels, names, values)
        elif 0 < len(value) <= MAX_ITEMS:
            is_labelled = len(value) == len(labels)
            if labels and not is_labelled and _kind(cls) == "JointState":
                continue  # nothing says which joints these are
            items = _items(name, labels if is_labelled else range(len(value)))
            if hasattr(value, "tolist") or isinstance(value[0], _PLAIN):
                names += items
                values += value.tolist() if hasattr(value, "tolist") else value
            else:
                for item, part in zip(items, value, strict=True):
                    _add_fields(part, item, (), names, values)


def _is_texts(value: Any) -> bool:
    """Such a list is one value: a set of behaviours."""
    return isinstance(value, list) and (not value or isinstance(value[0], str))
