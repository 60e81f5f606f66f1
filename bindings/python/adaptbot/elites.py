"""MAP-Elites: building a map by keeping the best behaviour found in each cell."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import KW_ONLY, asdict, dataclass, fields
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from adaptbot._c import elites as c
from adaptbot._c.base import abot_isa
from adaptbot._c.map import abot_map_destroy, abot_space
from adaptbot._core.arrays import Array, converted, view
from adaptbot._core.ffi import filled, integer
from adaptbot._core.handle import Handle, Loaded, Path, checked
from adaptbot._core.words import remark
from adaptbot._run.batches import Batches
from adaptbot._run.checkpoint import Checkpoint
from adaptbot._run.cluster import Cluster
from adaptbot._run.evaluator import Fault as Fault
from adaptbot._run.evaluator import Settings
from adaptbot._run.program import Program
from adaptbot._run.running import run
from adaptbot.base import Isa
from adaptbot.map import Extras, Map
from adaptbot.space import Space


@dataclass(frozen=True)
class Emitter:
    """A source of candidates. Those of one search may be of any kinds.

    gaussian     an elite with normal noise
    polynomial   an elite with steps that are mostly small
    discrete     an elite with parameters redrawn among evenly spaced levels
    line         Iso+LineDD: Gaussian, plus a step along the line to a second elite
    cma_me       CMA-ES that seeks empty cells first, then gains on their elites
    cma_mae      CMA-ES that seeks gains on thresholds, which rise with each visit
    reevaluate   an elite unchanged, so that on a noisy task its score becomes a mean
    """

    kind: Literal[
        "gaussian", "polynomial", "discrete", "line", "cma_me", "cma_mae", "reevaluate"
    ] = "gaussian"
    _: KW_ONLY
    batch_size: int = 256
    """Its candidates in each batch. 36 suits CMA."""
    sigma: float = 0.1
    """Gaussian, line and CMA: the deviation, as a share of each parameter's range if it has one."""
    eta: float = 10
    """Polynomial: the mean step is 1 / (`eta` + 2) of the parameter's range."""
    levels: int = 21
    """Discrete: the values that a parameter can take, bounds included."""
    rate: float = 1
    """The chance that each parameter is mutated."""
    tournament: int = 1
    """The parent is the best of this many elites. Raise it to improve the best rows sooner."""
    line_sigma: float = 0.2
    """Line: the standard deviation along the line, as a share of its length."""
    separable: bool = False
    """CMA: learn no correlations, which suits thousands of parameters."""
    patience: int = 0
    """CMA: restart after so many batches in a row without a gain. 0 waits for convergence."""

    def _to_c(self) -> c.abot_emitter:
        if self.separable not in (False, True):
            raise TypeError(f"separable must be true or false (got {self.separable!r})")
        kind = c.abot_emitter_kind.named("kind", str(self.kind).replace("-", "_"))
        values = asdict(self) | {"kind": kind, "separable": int(self.separable)}
        return filled(c.abot_emitter, c.abot_emitter_init, **values)

    @classmethod
    def _from_c(cls, emitter: c.abot_emitter) -> Emitter:
        values = {field.name: getattr(emitter, field.name) for field in fields(cls)}
        values.update(
            kind=c.abot_emitter_kind(emitter.kind).word, separable=bool(emitter.separable)
        )
        return cls(**values)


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
    """Those that lay outside the descriptors' ranges, and went to the nearest cell."""
    coverage: float
    mean_score: float
    best_score: float
    qd_score: float
    """The sum of the elites' scores, each less `qd_offset`."""
    restarts: int = 0
    """Times that a CMA emitter has given up its distribution."""


_LATER_DEFAULTS = {"learning_rate": 0.01, "threshold_min": 0, "isa": "auto"}


class Elites(Loaded):
    """A MAP-Elites search, and the archive that it fills.

        elites = Elites(space, seed=1)
        for _ in range(100):
            candidates = elites.ask()
            elites.tell(*simulate(candidates))
        map = elites.to_map()

    `run` is that loop, with executors and checkpoints. The same seed and results give the same map.

    Args:
        space: The parameters, the descriptors' ranges and, for a grid, its bins.
        emitters: Their candidates fill each batch in this order. The default is one `Emitter()`.
        seed: Decides every random choice.
        initial_samples: How many of the first candidates are fresh, not children of elites.
        start: Fresh candidates are mutations of this point. Without it they are uniform within
            the bounds, or mutations of zero if there are none.
        qd_offset: Taken from each score in the QD-score. Make it the lowest score possible.
        centroids: In place of bins, a cell for each of these points, with shape (cells,
            descriptors); or a number of them to spread evenly over the descriptors' ranges.
        learning_rate: CMA-MAE: the share of the way that a cell's threshold moves to each score
            above it. Near 0 seeks high scores, and near 1 new cells.
        threshold_min: CMA-MAE: each cell's first threshold. Put it below most scores.
        isa: The vector instructions. Only CMA's candidates depend on them.
    """

    _destroy = c.abot_elites_destroy
    _save, _save_file = c.abot_elites_save, c.abot_elites_save_file
    _load, _load_file = c.abot_elites_load, c.abot_elites_load_file

    def __init__(
        self,
        space: Space,
        emitters: Sequence[Emitter] = (),
        *,
        seed: int = 0,
        initial_samples: int = 400,
        start: ArrayLike | None = None,
        qd_offset: float = 0,
        centroids: int | ArrayLike | None = None,
        learning_rate: float = 0.01,
        threshold_min: float = 0,
        isa: Isa = "auto",
    ) -> None:
        checked("space", space, Space)
        if not all(isinstance(emitter, Emitter) for emitter in emitters):
            raise TypeError("emitters must be a list of adaptbot.Emitter")
        options = filled(
            c.abot_elites_options,
            c.abot_elites_options_init,
            seed=seed,
            initial_samples=initial_samples,
            qd_offset=qd_offset,
            learning_rate=learning_rate,
            threshold_min=threshold_min,
            isa=abot_isa.named("isa", isa),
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
        create: Callable[..., Any] = c.abot_elites_create
        if centroids is not None:
            count: Any = centroids
            if not np.isscalar(centroids):
                options.centroids = converted("centroids", count, (None, space.descriptor_count))
                count = len(count)
            options.centroid_count = integer("centroids", count, 1, c.ABOT_ELITES_MAX_CENTROIDS)
            create = c.abot_elites_create.interruptible
        self._handle = Handle(self._destroy).made_by(create, space._to_c(), options)

    def ask(self) -> Array:
        """The next batch, with shape (candidates, parameters). Asking again gives the same one.

        It is read-only, as the archive keeps the candidates as they were asked.
        """
        return self._batches.ask(self._handle)

    def tell(self, scores: ArrayLike, descriptors: ArrayLike, extras: Extras | None = None) -> None:
        """Reports the pending batch's results, in its order. A NaN marks a failed evaluation.

        If another thread has told the batch that this one asked for, it raises `StateError`.

        Args:
            scores: pyribs' `objective`, with shape (candidates,).
            descriptors: pyribs' `measures`, with shape (candidates, descriptors).
            extras: If the space names some: a dictionary of arrays with shape (candidates,), or one
                array with shape (candidates, extras). Those left out, and NaNs, are unknown.
        """
        self._batches.tell(self._handle, scores, descriptors, extras)

    @cached_property
    def _batches(self) -> Batches:
        space = self.space
        shape = self.batch_size, space.parameter_count
        made = Batches(shape, space.descriptor_count, space.extra_names, self.stats.evaluations)
        # The handle keeps them, and threads that race here all get the same.
        batches: Batches = vars(self._handle).setdefault("batches", made)
        return batches

    @cached_property
    def _emitters(self) -> tuple[Emitter, ...]:
        options = self._handle.get(c.abot_elites_get_options, c.abot_elites_options)
        return tuple(map(Emitter._from_c, options.emitters[: options.emitter_count]))

    def _become(self, other: Elites) -> None:
        """Takes over the state of a search with the same settings."""
        self._handle = other._handle
        vars(self).pop("_batches", None)

    def run(
        self,
        evaluate: Callable[..., Any] | Program,
        evaluations: int,
        *,
        batched: bool = False,
        numbered: bool = False,
        executor: Executor | Cluster | None = None,
        checkpoint: Path | None = None,
        restart: bool = False,
        progress: bool | Callable[[Elites], object] = False,
        on_fault: Callable[[Fault], object] | None = None,
        max_faults: int = 20,
    ) -> None:
        """Asks, evaluates and tells. The map does not depend on the executor or on interruptions.

        An exception from `evaluate`, or Ctrl-C, reaches the caller and leaves the search fit to
        save or to run again.

        Args:
            evaluate: Takes a candidate's parameters and returns (score, descriptors), or `None`
                to discard it. It may raise `EvaluationError` to discard it with a reason. If the
                space names extras, a dictionary of them comes third. Or it is a `Program`.
            evaluations: Stop once the search has told this many in all, in whole batches.
            batched: `evaluate` takes many candidates, and returns (scores, descriptors). It can
                discard a candidate only by a NaN.
            numbered: It also gets each candidate's number in the search, which suits as a seed.
            executor: A `concurrent.futures` executor or a Dask client to evaluate on.
            checkpoint: A file that keeps every result as it comes. If the file exists, the search
                carries on from it; one of another search or program raises `MismatchError`.
            restart: Do not resume. The old checkpoint is set aside once there is a first result.
            progress: `True` shows a bar if standard error is a terminal. A function is called
                with the search after each batch, and ends the run by returning `True`.
            on_fault: Called for each `EvaluationError`. The default logs a warning.
            max_faults: Those of so many candidates in a row mean a broken evaluator, and end the
                run with an `EvaluationError`.
        """
        settings = Settings(evaluate, batched, numbered, executor, on_fault, max_faults)
        kept = (
            None if checkpoint is None else Checkpoint(checkpoint, self, settings.command, restart)
        )
        run(self, settings, evaluations, kept, progress)

    def add(self, map: Map) -> None:
        """Offers behaviours that were evaluated elsewhere. They do not count as evaluations.

        Extras are matched by name, and those that the map lacks are NaN.
        """
        c.abot_elites_add(self._handle, checked("map", map, Map)._handle)
        if others := [x for x in map.space.extra_names if x not in self.space.extra_names]:
            remark(f"the search keeps only the extras that it names, not {', '.join(others):.200}")

    def to_map(self) -> Map:
        """A copy of the elites, in the order in which their cells were filled."""
        return Map._adopt(Handle(abot_map_destroy).made_by(c.abot_elites_to_map, self._handle))

    @cached_property
    def space(self) -> Space:
        """The parameters and the grid."""
        return Space._from_c(self._handle.get(c.abot_elites_get_space, abot_space))

    @property
    def options(self) -> dict[str, Any]:
        """The keyword arguments that, with `space`, would start this search afresh.

        Those from `centroids` on are left out while they have their defaults.
        """
        options = self._handle.get(c.abot_elites_get_options, c.abot_elites_options)
        later = {name: getattr(options, name) for name in _LATER_DEFAULTS}
        later["isa"] = abot_isa(options.isa).word
        return {
            "emitters": list(self._emitters),
            "seed": options.seed,
            "initial_samples": options.initial_samples,
            "start": options.start[: options.start_count] if options.start else None,
            "qd_offset": options.qd_offset,
            **({"centroids": self.centroids} if options.centroid_count else {}),
            **{name: value for name, value in later.items() if value != _LATER_DEFAULTS[name]},
        }

    @property
    def centroids(self) -> Array | None:
        """A read-only view, with shape (cells, descriptors); `None` for a grid."""
        options = self._handle.get(c.abot_elites_get_options, c.abot_elites_options)
        shape = options.centroid_count, self.space.descriptor_count
        return view(self._handle, options.centroids, *shape) if options.centroid_count else None

    @property
    def batch_size(self) -> int:
        """The candidates in each batch, over all emitters."""
        return sum(emitter.batch_size for emitter in self._emitters)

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
