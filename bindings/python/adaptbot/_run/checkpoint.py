"""A search's snapshot, with a journal of the results that came after it.

The search is repeatable, so the journal needs no parameters: resuming asks for the same
candidates again and finds their results there. doc/reference/formats.md describes the bytes.
"""

from __future__ import annotations

import copy
import errno
import fcntl
import os
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from adaptbot._core import files
from adaptbot._core.arrays import Array
from adaptbot._core.files import Path
from adaptbot._core.words import announce
from adaptbot._run.evaluating import Part
from adaptbot._run.provenance import check_command, record_command
from adaptbot.errors import FormatError, MismatchError, StateError

HEADER = b"\x89ABOT\r\n\x1aJRNL\x01\x00\x00\x00"
HEADER_WITH_EXTRAS = HEADER.replace(b"\x01", b"\x02")
SAVE_SECONDS = 30

Search = Any
"""An `Elites`, which lies above this layer."""

# A record lock belongs to the process, so it keeps out no other thread, and that thread's closing
# of the file would release it. These are the journals that this process has, by their folder.
_held: dict[tuple[int, int, str], object] = {}
os.register_at_fork(after_in_child=_held.clear)


@contextmanager
def _locked_journal(checkpoint: str) -> Iterator[IO[bytes]]:
    """The journal, for this run alone. It is removed afterwards if it holds no result."""
    files.check_writable(checkpoint)
    path = files.beside(os.path.realpath(checkpoint), ".journal")
    in_use = StateError(f"{checkpoint} is in use by another run")
    folder = os.stat(os.path.dirname(path))
    key = folder.st_dev, folder.st_ino, os.path.basename(path)
    if _held.setdefault(key, in_use) is not in_use:
        raise in_use
    try:
        with suppress(FileNotFoundError):  # a run that is ending may remove it
            files.check_output(path, "JRNL")
        with open(path, "a+b") as journal:
            if not _lock(journal):
                raise in_use
            try:
                yield journal
            finally:
                if os.fstat(journal.fileno()).st_size <= len(HEADER):
                    os.unlink(path)
    finally:
        _held.pop(key, None)


def _lock(journal: IO[bytes]) -> bool:
    try:
        # Unlike flock, this lock is not inherited by forked workers, which may outlive us.
        fcntl.lockf(journal, fcntl.LOCK_EX | fcntl.LOCK_NB)
        # The run that held it may have removed the file since we opened it.
        return os.path.samestat(os.fstat(journal.fileno()), os.stat(journal.name))
    except OSError as error:
        if error.errno in (errno.EAGAIN, errno.EACCES, errno.ENOENT):
            return False
        raise


def discard_if_empty(checkpoint: str, kind: type[Search]) -> None:
    """Deletes a checkpoint with no elite, which would only be in a mended evaluator's way."""
    with _locked_journal(checkpoint) as journal, suppress(FileNotFoundError):
        if not kind.load(checkpoint).stats.elites:
            journal.truncate(0)
            os.unlink(checkpoint)
            record_command(checkpoint, None)


class Checkpoint:
    """Within its `with` block, keeps a search on the disk. Entering resumes what is there.

    With `restart`, what is there stays until the first result comes, and is then set aside.
    Another kind of search than `Elites` overrides `KIND`, and the four methods that end the class.
    """

    KIND = "ELIT"

    def __init__(
        self, path: Path, elites: Search, command: list[str] | None, restart: bool
    ) -> None:
        self._path, self._elites, self._command = os.fspath(path), elites, command
        self._holds_old_search = restart and os.path.exists(path)
        descriptors, extras = self._widths()
        self._header = HEADER_WITH_EXTRAS if extras else HEADER
        self._record = np.dtype(
            [
                ("number", "<i8"),
                ("score", "<f8"),
                ("descriptors", "<f8", (descriptors,)),
                ("extras", "<f8", (extras,)),
                ("check", "<u4"),
            ]
        )
        self._recalled = np.empty(0, self._record)
        self._last_number = -1  # the highest in the journal
        self._unsure: list[bytes] = []
        self._saved_at = time.monotonic()

    def __enter__(self) -> Checkpoint:
        with ExitStack() as stack:
            self._journal = stack.enter_context(_locked_journal(self._path))
            resuming = os.path.exists(self._path) and not self._holds_old_search
            check_command(self._path, self._command, resuming)
            if resuming:
                self._resume()
                self._save()
                if self._command:
                    record_command(self._path, self._command)
            elif self._holds_old_search:
                files.check_output(self._path, self.KIND)
            else:
                self._begin()
            self._opened = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        with self._opened:
            if self._holds_old_search:
                return
            self._save()
            # A run that failed at once leaves nothing to get in the way of other settings.
            if self._last_number < 0 and not self._has_result():
                os.unlink(self._path)
                record_command(self._path, None)

    def _begin(self) -> None:
        self._journal.truncate(0)
        self._save()
        record_command(self._path, self._command)

    def _set_old_search_aside(self) -> None:
        kept = files.unused_name(self._path)
        files.copy(self._path, kept)
        self._journal.seek(0)  # opening it again would release the lock
        if len(results := self._journal.read()) > len(HEADER):
            with files.replacing(files.beside(kept, ".journal"), "wb", like=self._path) as file:
                file.write(results)
        announce(f"The checkpoint that was there is now {kept}.")
        self._holds_old_search = False
        self._begin()

    def _resume(self) -> None:
        self._adopt_snapshot()
        self._journal.seek(0)
        contents = self._journal.read()
        if not self._header.startswith(contents[: len(HEADER)]):
            raise FormatError(f"{self._journal.name} is damaged, or from a newer release")
        body = contents[len(HEADER) :]
        records = np.frombuffer(body, self._record, len(body) // self._record.itemsize)
        self._recalled = records[np.argsort(records["number"], kind="stable")]
        self._last_number = int(records["number"].max(initial=-1))
        self._journal.truncate(min(len(contents), len(HEADER) + records.nbytes))  # a torn record

    def recall(self, first: int, candidates: Array) -> Part:
        """The results that an earlier run recorded for this batch."""
        start, end = np.searchsorted(self._recalled["number"], [first, first + len(candidates)])
        records = self._recalled[start:end]
        records = records[
            records["check"] == _checks(records, candidates[records["number"] - first])
        ]
        records = records[np.unique(records["number"], return_index=True)[1]]
        return Part(records["number"], records["score"], records["descriptors"], records["extras"])

    def record(self, part: Part, candidates: Array, sure: bool) -> None:
        """Keeps results. Those that are not `sure` wait for some that are."""
        records = np.zeros(len(part.numbers), self._record)
        records["number"], records["score"] = part.numbers, part.scores
        records["descriptors"], records["extras"] = part.descriptors, part.extras
        records["check"] = _checks(records, candidates)
        self._unsure.append(records.tobytes())
        if sure:
            if self._holds_old_search:
                self._set_old_search_aside()
            self._journal.write(b"".join(self._unsure))
            self._journal.flush()
            self._unsure.clear()
            self._last_number = max(self._last_number, int(part.numbers.max()))

    def save_if_due(self) -> None:
        """Saves the snapshot now and then, which keeps the journal short."""
        if time.monotonic() - self._saved_at >= SAVE_SECONDS and not self._holds_old_search:
            self._save()

    def _save(self) -> None:
        self._elites.save(self._path)
        self._saved_at = time.monotonic()
        if self._last_number < self._evaluations_told():
            self._journal.truncate(0)
            self._journal.write(self._header)
            self._journal.flush()

    def _widths(self) -> tuple[int, int]:
        return self._elites.space.descriptor_count, len(self._elites.space.extra_names)

    def _evaluations_told(self) -> int:
        return int(self._elites.stats.evaluations)

    def _has_result(self) -> bool:
        return bool(self._elites.stats.elites)

    def _adopt_snapshot(self) -> None:
        ours, saved = self._elites, self._elites.load(self._path)
        settings, theirs = (vars(each.space) | each.options for each in (ours, saved))
        for name in settings | theirs:
            if not np.array_equal(settings.get(name, ()), theirs.get(name, ())):
                raise MismatchError(f"{self._path} is of a search with other settings: {name}")
        # Offering old rows again would bring back the lucky scores that re-evaluation has undone.
        reevaluates = any(emitter.kind == "reevaluate" for emitter in settings["emitters"])
        lead = saved.stats.evaluations - ours.stats.evaluations
        if lead > 0 and reevaluates:
            ours._become(saved)
        elif lead >= 0 and not reevaluates:
            ours._become(_merged(saved, ours.to_map()))


def _merged(search: Search, map: Any) -> Search:
    """The search with the map's rows; or untouched, counts and thresholds too, if none is new."""
    if not len(map):
        return search
    merged = copy.copy(search)
    merged.add(map)
    return search if merged.to_map() == search.to_map() else merged


def _checks(records: NDArray[Any], candidates: Array) -> list[int]:
    """Ties each record to its candidate, so that a damaged or foreign one is passed over."""
    return [
        zlib.crc32(record.tobytes()[:-4], zlib.crc32(parameters))
        for record, parameters in zip(records, candidates.astype("<f8"), strict=True)
    ]
