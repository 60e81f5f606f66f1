"""The node that judges live topics against a baseline that was learnt from a bag of them."""

import importlib
from collections import Counter, deque
from typing import Any

import numpy as np
import rclpy
from rosgraph_msgs.msg import Clock

from adaptbot import ArgumentError, UnsupportedError
from adaptbot._formats.log_channels import LARGEST
from adaptbot._formats.log_sampler import Sampler, sampler_for
from adaptbot._formats.messages import Message, message_of
from adaptbot._formats.table_header import listing
from adaptbot.signals import SignalAlarm, Signals
from adaptbot.watch import SignalWatch
from adaptbot_ros.node import Reporter, run, waiting_in
from adaptbot_ros.status import ERROR, OK, STALE, WARN, Status

# All of these are chosen, not derived.
_DEPTH = 2000
"""Of each queue: two seconds at 1 kHz."""
_FIRST_MESSAGES, _MOST_KEPT = 20, 10_000
"""Of each signal, which show its rate; and of all topics, until then."""
_SILENCE, _SILENT_PERIODS = 1, 5
"""The rows are stale after these seconds and periods."""
_COUNTED_OVER = 0.5
"""Seconds of rows, in which a signal that could not be judged is reported."""


class WatchNode(Reporter):
    """Makes rows of messages as the reader of bags does, and gives them to `Signals`."""

    def __init__(self) -> None:
        super().__init__("adaptbot_watch")
        self._signals = SignalWatch(Signals.load(self.setting("baseline", str))).baseline
        for name in self._signals.names:
            if not (name.startswith("/") and "." in name):
                raise ArgumentError(f"the baseline's {name!r} names no topic: learn it from a bag")
        self._queues: dict[str, Any] = {x.partition(".")[0]: None for x in self._signals.names}
        self._clocks = self.queue(Clock, "/clock", _DEPTH) if self.uses_sim_time else None
        self._sim_time = 0.0
        # Cyclone DDS does not note when a message was received.
        is_cyclone = "cyclone" in rclpy.get_rmw_implementation_identifier()
        self._arrival = "source_timestamp" if is_cyclone else "received_timestamp"
        self._first, self._heard = deque[Message](maxlen=_MOST_KEPT), Counter[str]()
        self._sampler: Sampler | None = None
        self._alarm: SignalAlarm | None = None
        self._row_time = self._counted_at = self._row_came = -np.inf
        self._unjudged = {name: x.unjudged for name, x in self._signals.channels.items()}
        self._lapsed: list[str] = []

    def _subscribe(self) -> None:
        """A baseline does not keep its topics' types, so they are those of the publishers."""
        for topic in [topic for topic, queue in self._queues.items() if not queue]:
            for publisher in self.get_publishers_info_by_topic(self.resolve_topic_name(topic))[:1]:
                module, _, name = publisher.topic_type.replace("/", ".").rpartition(".")
                try:
                    kind = getattr(importlib.import_module(module), name)
                except (ImportError, AttributeError):
                    raise UnsupportedError(
                        f"{topic} has the type {publisher.topic_type}, which is not installed"
                    ) from None
                self._queues[topic] = self.queue(kind, topic, _DEPTH)

    def _arrivals(self) -> list[Message]:
        """What has come on all topics, in its order, and timed as a recorder would time it."""
        queues = [pair for pair in (("", self._clocks), *self._queues.items()) if pair[1]]
        taken: list[tuple[int, str, Any]] = []
        # Only a round that finds nothing shows that no queue holds an earlier message.
        while len(taken) < _MOST_KEPT and (
            more := [(t[self._arrival], topic, x) for topic, q in queues for x, t in waiting_in(q)]
        ):
            taken += more
        messages = []
        for nanoseconds, topic, ros in sorted(taken, key=lambda each: each[0]):
            if not topic:
                self._sim_time = ros.clock.sec + ros.clock.nanosec / 1e9
            else:
                messages.append(message_of(ros, topic, self._sim_time or nanoseconds / 1e9))
        return messages

    @property
    def _unheard(self) -> list[str]:
        return [name for name in self._unjudged if self._heard[name] < _FIRST_MESSAGES]

    def _judge(self, messages: list[Message]) -> None:
        if self._sampler is None:
            self._first += messages
            self._heard.update(name for message in messages for name in message.names)
            if self._unheard:
                return
            names, messages = self._signals.names, list(self._first)
            self._sampler = sampler_for(names, names[self._signals.stats.signal_count :], messages)
            self._first.clear()
        for message in messages:
            self._sampler.add(message)
        times, rows = self._sampler.take(len(self._sampler))
        if not len(times):
            return
        rows[np.abs(rows) > LARGEST] = np.nan
        for time, row in zip(times.tolist(), rows, strict=True):
            if time < self._row_time:
                self._signals.interrupt()
            self._row_time, self._alarm = time, self._signals.update(time, row) or self._alarm
            if abs(time - self._counted_at) >= _COUNTED_OVER:
                self._count_unjudged()
        self._row_came = self.seconds

    def _count_unjudged(self) -> None:
        unjudged = {name: x.unjudged for name, x in self._signals.channels.items()}
        self._lapsed = [name for name, time in unjudged.items() if time > self._unjudged[name]]
        self._unjudged, self._counted_at = unjudged, self._row_time

    def statuses(self) -> dict[str, Status]:
        self._subscribe()
        self._judge(self._arrivals())
        stats, topics = self._signals.stats, self._topics()
        values = {"evidence": f"{stats.excess:.2f}", "alarms": stats.alarms}
        if stats.changed and self._alarm:
            blamed = {"channels": ", ".join(self._alarm.channels), "onset": self._alarm.onset}
            signals = Status(ERROR, self._alarm.describe(), blamed | values)
        elif topics.level == OK:
            signals = Status(OK, "as in the baseline", values)
        else:
            signals = Status(topics.level, "not all are being judged", values)
        return {"signals": signals, "topics": topics}

    def _topics(self) -> Status:
        period = self._signals.stats.period
        silence = max(_SILENCE, _SILENT_PERIODS * period)
        if absent := [topic for topic, queue in self._queues.items() if not queue]:
            return Status(STALE, f"nothing publishes {listing(absent)}")
        if self._sampler is None:
            return Status(STALE, f"waiting for {listing(self._unheard)}")
        if abs(self.seconds - self._row_came) > silence:
            return Status(STALE, f"no signals have come for {silence:.3g} s")
        if self._lapsed:
            return Status(
                WARN,
                f"cannot judge {listing(self._lapsed)}: a channel is missing, or messages do not "
                f"come every {period:.3g} s as in the baseline",
            )
        return Status(OK, "fresh")


def main() -> int:
    return run(WatchNode)
