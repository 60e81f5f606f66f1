"""MAP-Elites: building a map by keeping the best behaviour found in each cell of a grid."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, asdict, dataclass, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from numpy.typing import ArrayLike

from adaptbot._arrays import Array, converted, copied
from adaptbot._c import elites as c
from adaptbot._c.map import abot_map_destroy, abot_space
from adaptbot._ffi import filled
from adaptbot._handle import Handle, Loaded, Path
from adaptbot.map import Map
from adaptbot.space import Space

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from adaptbot._evaluating import Cluster


@dataclass(frozen=True)
class Emitter:
    """A source of candidates, each a mutated copy of an elite."""

    kind: Literal["gaussian", "polynomial", "discrete"] = "gaussian"
    """Normal noise, a step that is mostly small, or a redraw among evenly spaced levels."""
    _: KW_ONLY
    batch_size: int = 256
    """Its candidates in each batch."""
    sigma: float = 0.1
    """Gaussian: the standard deviation, as a share of each parameter's range if it has one."""
    eta: float = 10
    """Polynomial: the mean step is 1 / (`eta` + 2) of the parameter's range."""
    levels: int = 21
    """Discrete: the values that a parameter can take, bounds included."""
    rate: float = 1
    """The chance that each parameter is mutated."""
    tournament: int = 1
    """The parent is the best of this many elites. Raise it to improve the best rows sooner."""

    def _to_c(self) -> c.abot_emitter:
        values = asdict(self) | {"kind": c.abot_emitter_kind.named("kind", self.kind)}
        return filled(c.abot_emitter, c.abot_emitter_init, **values)

    @classmethod
    def _from_c(cls, emitter: c.abot_emitter) -> Emitter:
        values = {field.name: getattr(emitter, field.name) for field in fields(cls)}
        return cls(**values | {"kind": c.abot_emitter_kind(emitter.kind).word})


@dataclass(frozen=True, kw_only=True)
class ElitesStats:
    """Where a search stands. The mean and best scores are NaN while there are no elites."""

    elites: int
    cells: int
    evaluations: int
    """Candidates told, failures included."""
    failures: int
    """Those with a score or descriptor that was not finite."""
    out_of_range: int
    """Those that lay off the grid, and went to its edge."""
    coverage: float
    mean_score: float
    best_score: float
    qd_score: float
    """The sum of the elites' scores, each less `qd_offset`."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Fault:
    """An evaluation that raised `EvaluationError`."""

    number: int
    """The candidate's number in the search."""
    parameters: Array
    reason: str


class Elites(Loaded):
    """A MAP-Elites search, and the archive that it fills.

        elites = Elites(space, seed=1)
        for _ in range(100):
            candidates = elites.ask()
            elites.tell(*simulate(candidates))
        map = elites.to_map()

    `run` is that loop, with executors and checkpoints. The same seed and results give the same map.

    Args:
        space: The parameters and the grid.
        emitters: Their candidates fill each batch in this order. The default is one `Emitter()`.
        seed: Decides every random choice.
        initial_samples: How many of the first candidates are fresh, not children of elites.
        start: Fresh candidates are mutations of this point. Without it they are uniform within
            the bounds, or mutations of zero if there are none.
        qd_offset: Taken from each score in the QD-score. Make it the lowest score possible.
    """

    _destroy = c.abot_elites_destroy
    _save, _save_file = c.abot_elites_save, c.abot_elites_save_file
    _load, _load_file = c.abot_elites_load, c.abot_elites_load_file
    _batch: c.abot_batch | None = None

    def __init__(
        self,
        space: Space,
        emitters: Sequence[Emitter] = (),
        *,
        seed: int = 0,
        initial_samples: int = 400,
        start: ArrayLike | None = None,
        qd_offset: float = 0,
    ) -> None:
        if not isinstance(space, Space):
            raise TypeError(f"space must be a Space (got {type(space).__name__})")
        if not all(isinstance(emitter, Emitter) for emitter in emitters):
            raise TypeError("emitters must be a list of adaptbot.Emitter")
        options = filled(
            c.abot_elites_options,
            c.abot_elites_options_init,
            seed=seed,
            initial_samples=initial_samples,
            qd_offset=qd_offset,
        )
        if emitters:
            options.update(
                emitters=(c.abot_emitter * len(emitters))(*(each._to_c() for each in emitters)),
                emitter_count=len(emitters),
                emitter_stride=ctypes.sizeof(c.abot_emitter),
            )
        if start is not None:
            start = converted("start", start, (space.parameter_count,))
            options.update(start=start, start_count=len(start))
        self._handle = Handle(self._destroy).made_by(c.abot_elites_create, space._to_c(), options)

    def ask(self) -> Array:
        """The next batch, with shape (candidates, parameters). Asking again gives the same one.

        It is read-only, as the archive keeps the candidates as they were asked.
        """
        batch = c.abot_batch()
        c.abot_elites_ask(self._handle, batch)
        self._batch = batch
        candidates: Array = copied(batch.parameters, batch.count, batch.parameter_count)
        candidates.flags.writeable = False
        return candidates

    def tell(self, scores: ArrayLike, descriptors: ArrayLike) -> None:
        """Reports the pending batch's results, in its order. A NaN marks a failed evaluation.

        Args:
            scores: pyribs' `objective`, with shape (candidates,).
            descriptors: pyribs' `measures`, with shape (candidates, descriptors).
        """
        batch = self._batch  # none yet in a search that was loaded with its batch pending
        scores = converted("scores", scores, (batch.count if batch else self.batch_size,))
        descriptors = converted(
            "descriptors", descriptors, (len(scores), self.space.descriptor_count)
        )
        first = batch.first if batch else self.stats.evaluations
        c.abot_elites_tell(self._handle, first, scores, descriptors, len(scores))

    def run(
        self,
        evaluate: Callable[..., Any],
        evaluations: int,
        *,
        batched: bool = False,
        numbered: bool = False,
        executor: Executor | Cluster | None = None,
        checkpoint: Path | None = None,
        progress: bool | Callable[[Elites], object] = False,
        on_fault: Callable[[Fault], object] | None = None,
        max_faults: int = 20,
    ) -> None:
        """Asks, evaluates and tells. The map does not depend on the executor or on interruptions.

        An exception from `evaluate`, or Ctrl-C, reaches the caller and leaves the search fit to
        save or to run again.

        Args:
            evaluate: Takes a candidate's parameters and returns (score, descriptors), or `None`
                to discard it. It may raise `EvaluationError` to discard it with a reason.
            evaluations: Stop once the search has told this many in all, in whole batches.
            batched: `evaluate` takes many candidates, and returns (scores, descriptors). It can
                discard a candidate only by a NaN.
            numbered: It also gets each candidate's number in the search, which suits as a seed.
            executor: A `concurrent.futures` executor or a Dask client to evaluate on.
            checkpoint: A file that keeps every result as it comes. If the file exists, the search
                carries on from it; one of another search raises `MismatchError`.
            progress: `True` shows a bar if standard error is a terminal. A function is called
                with the search after each batch, and ends the run by returning `True`.
            on_fault: Called for each `EvaluationError`. The default logs a warning.
            max_faults: Those of so many candidates in a row mean a broken evaluator, and end the
                run with an `EvaluationError`.
        """
        from adaptbot._evaluating import Evaluator
        from adaptbot._running import Run

        evaluator = Evaluator(evaluate, self.space.descriptor_count, batched, numbered)
        Run(self, evaluator, executor, on_fault, max_faults).until(
            evaluations, checkpoint, progress
        )

    def add(self, map: Map) -> None:
        """Offers behaviours that were evaluated elsewhere. They do not count as evaluations."""
        if not isinstance(map, Map):
            raise TypeError(f"map must be a Map (got {type(map).__name__})")
        c.abot_elites_add(self._handle, map._handle)

    def to_map(self) -> Map:
        """A copy of the elites, in the order in which their cells were filled."""
        return Map._adopt(Handle(abot_map_destroy).made_by(c.abot_elites_to_map, self._handle))

    @cached_property
    def space(self) -> Space:
        """The parameters and the grid."""
        return Space._from_c(self._handle.get(c.abot_elites_get_space, abot_space))

    @property
    def options(self) -> dict[str, Any]:
        """The keyword arguments that, with `space`, would start this search afresh."""
        options = self._handle.get(c.abot_elites_get_options, c.abot_elites_options)
        return {
            "emitters": [Emitter._from_c(e) for e in options.emitters[: options.emitter_count]],
            "seed": options.seed,
            "initial_samples": options.initial_samples,
            "start": options.start[: options.start_count] if options.start else None,
            "qd_offset": options.qd_offset,
        }

    @property
    def batch_size(self) -> int:
        """The candidates in each batch, over all emitters."""
        return sum(emitter.batch_size for emitter in self.options["emitters"])

    @property
    def stats(self) -> ElitesStats:
        """The counts and scores, which take time proportional to the number of elites."""
        stats = self._handle.get(c.abot_elites_get_stats, c.abot_elites_stats)
        return ElitesStats(**{f.name: getattr(stats, f.name) for f in fields(ElitesStats)})

    def __repr__(self) -> str:
        stats = self.stats
        best = f", best score {stats.best_score:.4g}" if stats.elites else ""
        return (
            f"<Elites in {stats.elites} of {stats.cells} cells "
            f"after {stats.evaluations} evaluations{best}>"
        )
