"""Invented recordings: bags written by `rosbags`, and ULogs written byte by byte."""

import struct
from functools import cache
from pathlib import Path

import numpy as np
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

EPOCH = 1_700_000_000
MODE = "std_msgs/Header header\nuint8 IDLE=0\nstring state\nstring[] active\nfloat32[2] load"


@cache
def store(is_ros1):
    types = get_typestore(Stores.ROS1_NOETIC if is_ros1 else Stores.ROS2_HUMBLE)
    types.register(get_types_from_msg(MODE, "robot/msg/Mode"))
    return types


def nanoseconds(time):
    return EPOCH * 10**9 + round(time * 1e6) * 1000


class Maker:
    """Makes messages. A time is in seconds from EPOCH, and `None` leaves a stamp at 0."""

    def __init__(self, is_ros1=False):
        self.is_ros1, self.store = is_ros1, store(is_ros1)

    def new(self, name, *fields):
        return self.store.types[name.replace("/", "/msg/")](*fields)

    def header(self, time):
        count = 0 if time is None else nanoseconds(time)
        stamp = self.new("builtin_interfaces/Time", *divmod(count, 10**9))
        return self.new("std_msgs/Header", *[0] * self.is_ros1, stamp, "")

    def joints(self, time, names, position=(), velocity=(), effort=()):
        arrays = (np.array(x, float) for x in (position, velocity, effort))
        return self.new("sensor_msgs/JointState", self.header(time), list(names), *arrays)

    def array(self, values):
        layout = self.new("std_msgs/MultiArrayLayout", [], 0)
        return self.new("std_msgs/Float64MultiArray", layout, np.array(values, float))

    def trajectory(self, time, names, points):
        made = [
            self.new(
                "trajectory_msgs/JointTrajectoryPoint",
                np.array(positions, float),
                *[np.empty(0)] * 3,
                self.new("builtin_interfaces/Duration", *divmod(round(after * 1e9), 10**9)),
            )
            for after, positions in points
        ]
        return self.new("trajectory_msgs/JointTrajectory", self.header(time), list(names), made)

    def text(self, text):
        return self.new("std_msgs/String", text)

    def mode(self, time, state, active=(), load=(0, 0)):
        load = np.array(load, np.float32)
        return self.new("robot/Mode", self.header(time), state, list(active), load)


def write_bag(path, messages, form="mcap", compression=None):
    """Each message is a time of arrival, a topic and what a `Maker` made."""
    types = store(form == "ros1")
    if form == "ros1":
        writer, serialize = rosbag1.Writer(path), types.serialize_ros1
        writer.chunk_threshold = 1 << 15
        if compression:
            writer.set_compression(rosbag1.Writer.CompressionFormat[compression])
    else:
        plugin, serialize = rosbag2.StoragePlugin[form.upper()], types.serialize_cdr
        writer = rosbag2.Writer(path, version=9, storage_plugin=plugin)
        if compression:
            mode = rosbag2.CompressionMode[compression]
            writer.set_compression(mode, rosbag2.CompressionFormat.ZSTD)
    connections = {}
    with writer:
        for time, topic, message in messages:
            kind = message.__msgtype__
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, kind, typestore=types)
            writer.write(connections[topic], nanoseconds(time), serialize(message, kind))
    return Path(path)


def write_ulog(path, formats, messages, start=0):
    """Formats are (fields, struct's codes) by name. A message is a name, an instance and values."""

    def record(kind, body):
        return struct.pack("<Hc", len(body), kind) + body

    parts, numbers = [b"ULog\x01\x12\x35\x01" + struct.pack("<Q", start)], {}
    parts += [record(b"F", f"{name}:{fields}".encode()) for name, (fields, _) in formats.items()]
    for name, instance, *values in messages:
        if (name, instance) not in numbers:
            numbers[name, instance] = len(numbers)
            parts += [record(b"A", struct.pack("<BH", instance, len(numbers) - 1) + name.encode())]
        body = struct.pack(f"<H{formats[name][1]}", numbers[name, instance], *values)
        parts.append(record(b"D", body))
    Path(path).write_bytes(b"".join(parts))
