"""What a node says of one of its parts."""

from collections.abc import Mapping
from typing import NamedTuple

from diagnostic_msgs.msg import DiagnosticStatus

OK, WARN = DiagnosticStatus.OK, DiagnosticStatus.WARN
ERROR, STALE = DiagnosticStatus.ERROR, DiagnosticStatus.STALE


class Status(NamedTuple):
    """A change of level or message is published at once, so keep running figures in `values`."""

    level: bytes
    message: str
    values: Mapping[str, object] = {}
