"""The exceptions. A missing file raises `OSError`, and exhausted memory `MemoryError`."""


class Error(Exception):
    """The base of this package's exceptions. The object is as it was before the call."""


class ArgumentError(Error, ValueError):
    """An argument or option is invalid."""


class StateError(Error, RuntimeError):
    """The call does not fit what the object is waiting for, such as a tell before an ask."""


class LimitError(Error, ValueError):
    """A size is past a stated limit."""


class FormatError(Error, ValueError):
    """A file or snapshot is damaged, or of another kind."""


class UnsupportedError(Error):
    """It needs a newer library or another processor."""


class MismatchError(Error, ValueError):
    """A saved state belongs to another map, search, network or design."""


class EvaluationError(Error):
    """An evaluator raises this to give up one candidate, with a reason, and let the run go on."""
