"""A bag of ROS 1 or 2, as a file or a folder: its topics, and their messages through `rosbags`."""

from __future__ import annotations

import contextlib
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any

from adaptbot._core.system import needing_extra
from adaptbot._core.words import count_of
from adaptbot._formats.bag_files import (
    LOST,
    ZSTD,
    BagFile,
    Channel,
    Record,
    decompressed,
    open_file,
)
from adaptbot._formats.messages import Message, message_of
from adaptbot.errors import FormatError

METADATA = "metadata.yaml"

_FILE = re.compile(r"(.*)\.(mcap|db3|bag)(\.zstd|\.active)?", re.IGNORECASE)


class Bag:
    """Opening it counts its messages, and remarks on any that are missing."""

    def __init__(self, path: Path, remark: Callable[[str], None], stack: contextlib.ExitStack):
        with needing_extra("bags", f"{path}: reading a bag needs rosbags"):
            import rosbags.rosbag2  # noqa: F401 - it imports all that the extra has

        self._remark = remark
        self._decoders: dict[Channel, Callable[[bytes], Any]] = {}
        self._undecoded: dict[str, int] = {}
        stack.callback(self._remark_on_undecoded)
        path = path.parent if path.name == METADATA else path
        paths, stated = self._contents(path) if path.is_dir() else ([path], None)
        self._files = [open_file(each, stack) for each in paths]
        self.end = 0.0
        """When the last message was received."""
        self._counts: Counter[str] = Counter()
        self._counts_in: dict[BagFile, Counter[int]] = {}
        self._types: dict[str, str] = {}
        total = sum(
            self._count(file, f"{file.path.name}: " * path.is_dir()) for file in self._files
        )
        if stated is not None and stated != total:
            remark(f"{METADATA} counts {count_of(stated, 'message')}, but {total:,} were read")

    def _contents(self, folder: Path) -> tuple[list[Path], int | None]:
        """The files in order, and how many messages they should have."""
        from ruamel.yaml import YAML, YAMLError

        def order(path: Path) -> list[Any]:
            return [int(x) if x.isdecimal() else x for x in re.split(r"(\d+)", path.name)]

        found: dict[str, Path] = {}
        for path in sorted(folder.iterdir(), key=order):
            if match := _FILE.fullmatch(path.name):
                found.setdefault(match[1], path)  # and not the copy that was being compressed
        if not found:
            raise FormatError("it is a folder, but not a bag: it has no .mcap, .db3 or .bag file")
        try:
            about = YAML(typ="safe").load(folder / METADATA)["rosbag2_bagfile_information"]
            paths = [folder / Path(name).name for name in about["relative_file_paths"]]
            count = int(about["message_count"])
        except (FileNotFoundError, YAMLError, LookupError, TypeError, ValueError):
            if not any(".bag" in path.suffixes for path in found.values()):
                self._remark(f"it has no whole {METADATA}, as after a crash; reading its files")
            return list(found.values()), None
        for path in paths:
            if not path.exists():
                raise FormatError(f"{METADATA} lists {path.name}, which is not there")
        return paths, count

    def _count(self, file: BagFile, prefix: str) -> int:
        counts = self._counts_in[file] = Counter()
        last = 0
        for number, received, _ in file.records(()):
            counts[number] += 1
            last = max(last, received)
        self.end = max(self.end, last / 10**9)
        for number, channel in file.channels.items():
            self._counts[channel.topic] += counts[number]
            self._types[channel.topic] = channel.type
        total = sum(counts[number] for number in file.channels)
        read = count_of(total, "message")
        if not file.is_whole:
            self._remark(f"{prefix}it is cut short or damaged, as by a crash; {read} can be read")
        elif file.stated_count not in (None, total):
            self._remark(f"{prefix}it counts {file.stated_count:,}, but {read} can be read")
        elif file.has_damage:
            self._remark(f"{prefix}a part of it is damaged; {read} can be read")
        return total

    def topics(self, is_wanted: Callable[[str], bool]) -> dict[str, tuple[str, int]]:
        """Some topics' types, and their numbers of messages."""
        return {x: (self._types[x], self._counts[x]) for x in sorted(self._types) if is_wanted(x)}

    def messages(self, topic: str) -> Iterator[Message]:
        """In the order written."""
        from rosbags.serde import SerdeError

        time, undecoded = 0.0, 0
        for file in self._files:
            channels = {number: x for number, x in file.channels.items() if x.topic == topic}
            for number, received, data in self._records(file, channels):
                if channel := channels.get(number):
                    time, decode = received / 10**9, self._decoder(channel)
                    if channel.encoding == "cdr" and data.startswith(ZSTD):
                        data = decompressed(data, "zstd")
                    try:
                        yield message_of(decode(data), topic, time)
                        continue
                    except (SerdeError, IndexError):
                        self._undecoded[topic] = undecoded = undecoded + 1
                if channel or number == LOST[0]:
                    yield Message(time, 0, topic, is_lost=True)
        if undecoded and undecoded == self._counts[topic]:
            del self._undecoded[topic]
            raise FormatError(f"no message on {topic} fits the definition of {self._types[topic]}")

    def _records(self, file: BagFile, channels: Collection[int]) -> Iterator[Record]:
        """Up to those channels' last, since many a topic speaks only at the start, or never."""
        left = sum(self._counts_in[file][number] for number in channels)
        for record in file.records(channels) if channels else ():
            if not (left or file.has_damage):
                return
            left -= record[0] in channels
            yield record

    def _decoder(self, channel: Channel) -> Callable[[bytes], Any]:
        if channel not in self._decoders:
            self._decoders[channel] = _decoder(channel)
        return self._decoders[channel]

    def _remark_on_undecoded(self) -> None:
        for topic, count in self._undecoded.items():
            self._remark(f"{count_of(count, 'message')} on {topic} cannot be decoded; passed over")


def _decoder(channel: Channel) -> Callable[[bytes], Any]:
    """Each has types of its own, since two topics may have different versions of one."""
    from rosbags import typesys

    if channel.encoding not in ("cdr", "ros1"):
        raise FormatError(f"{channel.topic} is in {channel.encoding!r:.40}, and not ROS's encoding")
    name, text = re.sub(r"^(\w+)/(\w+)$", r"\1/msg/\2", channel.type), channel.definition
    # Bags have carried their definitions since the release after Humble.
    store = typesys.get_typestore(typesys.Stores.EMPTY if text else typesys.Stores.ROS2_HUMBLE)
    try:
        if re.search(r"^\s*module \w+\s*\{", text, re.MULTILINE):
            types: dict[str, Any] = {}
            for part in filter(str.strip, re.split(r"={80}\nIDL: .*\n", text)):
                types |= typesys.get_types_from_idl(re.sub(r"(?m)^\s*#.*", "", part))
            store.register(types)
        elif text:
            store.register(typesys.get_types_from_msg(text, name))
        store.get_msgdef(name)
    except (typesys.TypesysError, KeyError, ValueError, SyntaxError, RecursionError) as cause:
        fault = f"cannot be read ({cause!s:.100})" if text else "is not in the bag: record as MCAP"
        raise FormatError(f"the definition of {channel.type} on {channel.topic} {fault}") from None
    decode = store.deserialize_cdr if channel.encoding == "cdr" else store.deserialize_ros1
    return lambda data: decode(data, name)
