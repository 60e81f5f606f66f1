"""Bayesian optimisation: finding the highest score within bounds, in few trials and with no map."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from adaptbot._c import bayesopt as c
from adaptbot._c.base import abot_isa, abot_status
from adaptbot._c.gp import abot_gp_fitted, abot_gp_kernel
from adaptbot._c.recovery import (
    abot_fall_mode,
    abot_outcome,
    abot_result,
    abot_scale,
    abot_stop,
    abot_trial,
)
from adaptbot._core.arrays import Array, converted, copied
from adaptbot._core.ffi import Function, Struct, filled, integer, real
from adaptbot._core.handle import Handle, Loaded
from adaptbot._core.search import MEASURED, Search, outcome_of
from adaptbot._core.words import count_of, remark
from adaptbot._formats.domain import Categorical, Domain, Integer, Real, for_c
from adaptbot.base import Isa
from adaptbot.errors import ArgumentError, StateError
from adaptbot.gp import Fitted, Kernel, _flags, _rows
from adaptbot.recovery import Trial

__all__ = ["BayesOpt", "BayesOptStats", "BayesOptTrial", "Categorical", "Integer", "Real"]


@dataclass(frozen=True, eq=False, kw_only=True)
class BayesOptTrial(Trial):
    """Parameters to try, or that were tried. It has no descriptors."""

    parameters: Any
    """A dict if they have names; otherwise an array if all are real, or else a list."""
    constraints: Array | None = None
    """What was measured, or NaN if it fell; `None` until it is told."""

    @property
    def feasible(self) -> bool:
        """Whether it was measured, and met every constraint."""
        return self.constraints is not None and not self.fell and all(self.constraints <= 0)


@dataclass(frozen=True, kw_only=True)
class BayesOptStats:
    """Where a search stands."""

    stop: Literal["target_reached", "budget_spent", "nothing_left", "too_risky"] | None
    """Why it has ended, if it has."""
    trials: int
    """Trials that were measured or fell, told or added."""
    falls: int
    pending_id: int | None
    """The oldest trial that waits for its result."""
    feasible: int = 0
    """Measured trials that met every constraint."""


class BayesOpt(Search[BayesOptTrial], Loaded):
    """One search for the highest score.

        search = BayesOpt([(-5, 10), (0, 15)], max_trials=40)
        while trial := search.ask():
            search.tell(measure(trial.parameters))
        use(search.best.parameters)

    Args:
        bounds: The lowest and the highest value of each parameter. Equal bounds hold it there.
            A `Real`, an `Integer` or a `Categorical` may stand for any pair, and a dict names them.
        max_trials: The budget, falls and added trials included.
        initial_trials: Trials, added ones included, spread at random before the model chooses.
        acquisition: What the next trial maximises: the expected improvement, an upper confidence
            bound, or the probability of improvement.
        kappa: For "ucb", the standard deviations added to each prediction.
        margin: For "pi", the improvement to look for.
        kernel: How smooth the score is taken to be.
        fitted: The hyperparameters that are fitted to the trials, as in `GaussianProcess.fit`.
            The rest stay as given, so `()` fixes them all.
        length_scale: The distance over which scores are correlated.
        signal_variance: The variance of scores about `mean` before any trial.
        noise: The variance of a measurement.
        mean: The score expected far from every trial.
        scale: The units of those four and of `margin`. "relative" measures each parameter in its
            range, and scores in standard deviations from their average.
        target: Stop when a point's measured score, or mean of several, reaches this.
        fall_score: The score to learn from a fall, in place of the worst that was measured.
        allow_repeats: Lets a measured point be suggested again, to average out noise.
        candidates: Random points that each ask rates before it climbs from the best of them.
        seed: Decides every random choice.
        isa: The vector instructions to use.
        constraints: How many are measured with each score. Each must be at most 0.
        max_falls_in_a_row: Give up, as "too_risky", after this many; 0 never does.
    """

    _destroy = c.abot_bayesopt_destroy
    _save, _save_file = c.abot_bayesopt_save, c.abot_bayesopt_save_file
    _load, _load_file = c.abot_bayesopt_load, c.abot_bayesopt_load_file
    _undo = c.abot_bayesopt_undo
    _get_best, _get_trial = c.abot_bayesopt_get_best, c.abot_bayesopt_get_trial
    _get_stats = c.abot_bayesopt_get_stats
    _structs = abot_trial, abot_result, c.abot_bayesopt_stats

    def __init__(
        self,
        bounds: ArrayLike | Sequence[Any] | Mapping[str, Any],
        *,
        max_trials: int = 100,
        initial_trials: int = 10,
        acquisition: Literal["ei", "ucb", "pi"] = "ei",
        kappa: float = 2,
        margin: float = 0.01,
        kernel: Kernel = "matern_52",
        fitted: Fitted | Iterable[Fitted] = "all",
        length_scale: float = 0.5,
        signal_variance: float = 1,
        noise: float = 0.001,
        mean: float = 0,
        scale: Literal["relative", "absolute"] = "relative",
        target: float | None = None,
        fall_score: float | None = None,
        allow_repeats: bool = False,
        candidates: int = 2000,
        seed: int = 0,
        isa: Isa = "auto",
        constraints: int = 0,
        max_falls_in_a_row: int = 0,
    ) -> None:
        ends, kinds, notes = for_c(bounds)
        lower, upper = ends.T.copy()
        options = filled(
            c.abot_bayesopt_options,
            c.abot_bayesopt_options_init,
            max_trials=max_trials,
            initial_trials=initial_trials,
            acquisition=c.abot_acquisition.named("acquisition", acquisition),
            kappa=kappa,
            margin=margin,
            kernel=abot_gp_kernel.named("kernel", kernel),
            fitted=_flags(fitted),
            length_scale=length_scale,
            signal_variance=signal_variance,
            noise=noise,
            mean=mean,
            scale=abot_scale.named("scale", scale),
            has_target=target is not None,
            target=0 if target is None else target,
            fall_mode=abot_fall_mode.AUTO if fall_score is None else abot_fall_mode.FIXED,
            fall_score=0 if fall_score is None else fall_score,
            allow_repeats=bool(allow_repeats),
            candidates=candidates,
            seed=seed,
            isa=abot_isa.named("isa", isa),
            constraint_count=integer(
                "constraints", constraints, 0, c.ABOT_BAYESOPT_MAX_CONSTRAINTS
            ),
            max_falls_in_a_row=max_falls_in_a_row,
            kind_count=len(kinds),
            kinds=np.array(kinds, np.int32) if kinds else None,
            notes=notes,
        )
        self._handle = Handle(self._destroy)
        self._handle.made_by(c.abot_bayesopt_create, lower, upper, len(lower), options)
        self._describe()

    def ask(self) -> BayesOptTrial | None:
        """The next trial, or `None` once the search has ended.

        Asking again gives the same one, or the oldest if several are pending. Its `predicted` and
        `sd` are NaN if the model did not choose it.
        """
        return self._asked(c.abot_bayesopt_ask)

    def ask_another(self) -> BayesOptTrial | None:
        """A trial for another robot, or `None` if none is needed beyond those that are pending."""
        return self._asked(c.abot_bayesopt_ask_another)

    def tell(
        self,
        score: float | None = None,
        *,
        fell: bool = False,
        lost: bool = False,
        id: int | None = None,
        constraints: ArrayLike | None = None,
    ) -> None:
        """Reports how a pending trial ended. Give one of `score`, `fell` and `lost`.

        Args:
            score: What was measured.
            fell: It was unsafe. It is penalised, and never suggested again.
            lost: The measurement failed. No budget is spent, and the trial comes again.
            id: The trial's id. It may be left out while no other trial is pending.
            constraints: What was measured of each, with the score.
        """
        complaint = "tell needs one of a score, fell=True and lost=True"
        result = self._scored(score, outcome_of(score, fell, lost, complaint))
        measured = self._measured(result, constraints)
        with self._handle.lock:
            if id is None:
                stats = self._stats
                if stats.pending > 1:
                    raise StateError(f"{stats.pending} trials are pending: give this one's id")
                if not (id := stats.pending_id):
                    raise StateError("no trial is waiting for a result: ask first")
            c.abot_bayesopt_tell_constrained(self._handle, id, result, measured, len(measured))

    def add(
        self,
        parameters: ArrayLike | Sequence[Any] | Mapping[str, Any],
        score: float | None = None,
        *,
        fell: bool = False,
        constraints: ArrayLike | None = None,
    ) -> None:
        """Records one trial that was run elsewhere. It counts against `max_trials`."""
        result = self._added(score, fell)
        measured = self._measured(result, constraints)
        point = self._domain.numbers(parameters, within_bounds=True)
        c.abot_bayesopt_add_constrained(
            self._handle, point, len(point), result, measured, len(measured)
        )

    def run(self, measure: Callable[[Any], Any]) -> BayesOptTrial | None:
        """Asks and tells until the search ends, and gives the best trial.

        `measure` takes a trial's parameters, and gives its score, or with constraints the pair
        `score, constraints`. A number that is not finite counts as a fall. If `measure` raises, its
        trial stays pending.
        """
        while trial := self.ask():
            score, constraints = self._reading(measure(trial.parameters))
            fell = not (math.isfinite(score) and np.isfinite(constraints).all())
            self.tell(None if fell else score, fell=fell, id=trial.id, constraints=constraints)
        best = self.best
        if best is None and self._constraint_count:
            remark(f"no point is feasible after {count_of(self.stats.trials, 'trial')}")
        return best

    def predict(self, parameters: Any) -> tuple[Array, Array]:
        """The predicted score of each row or dict, and its variance without measurement noise."""
        if self._domain.is_array:
            rows = _rows("parameters", parameters, self._width)
        else:
            rows = self._domain.rows(parameters)
        means, variances = np.empty((2, len(rows)))
        c.abot_bayesopt_predict(self._handle, rows, *rows.shape, means, variances)
        return means, variances

    @property
    def pending(self) -> list[BayesOptTrial]:
        """The trials that wait for their results, oldest first."""
        with self._handle.lock:
            trials = [abot_trial() for _ in range(self._stats.pending)]
            for index, trial in enumerate(trials):
                c.abot_bayesopt_get_pending(self._handle, index, trial)
            return [self._trial(trial) for trial in trials]

    @property
    def bounds(self) -> Array:
        """A row for each parameter: its lowest and its highest value, or number of a choice."""
        ends = np.empty((2, self._width))
        c.abot_bayesopt_get_bounds(self._handle, *ends, self._width)
        return ends.T

    @property
    def space(self) -> Any:
        """Each parameter as a `Real`, an `Integer` or a `Categorical`, by name if it has one."""
        return self._domain.named(self._domain.parameters)

    @property
    def stats(self) -> BayesOptStats:
        """The counts of trials, and the reason for stopping."""
        stats = self._stats
        return BayesOptStats(
            stop=abot_stop(stats.stop).word if stats.stop else None,
            trials=stats.trials,
            falls=stats.falls,
            pending_id=stats.pending_id or None,
            feasible=stats.feasible,
        )

    @property
    def options(self) -> dict[str, Any]:
        """The keyword arguments that would start this search afresh."""
        options = self._options
        counts = "max_trials", "initial_trials", "candidates", "seed", "max_falls_in_a_row"
        numbers = "kappa", "margin", "length_scale", "signal_variance", "noise", "mean"
        flags = [flag for flag in abot_gp_fitted if flag != abot_gp_fitted.ALL]
        return {name: getattr(options, name) for name in counts + numbers} | {
            "acquisition": c.abot_acquisition(options.acquisition).word,
            "kernel": abot_gp_kernel(options.kernel).word,
            "fitted": tuple(flag.word for flag in flags if flag & options.fitted),
            "scale": abot_scale(options.scale).word,
            "target": options.target if options.has_target else None,
            "fall_score": options.fall_score if options.fall_mode else None,
            "allow_repeats": bool(options.allow_repeats),
            "isa": abot_isa(options.isa).word,
            "constraints": options.constraint_count,
        }

    @property
    def _options(self) -> c.abot_bayesopt_options:
        return self._handle.get(c.abot_bayesopt_get_options, c.abot_bayesopt_options)

    @classmethod
    def _adopt(cls, handle: Handle) -> BayesOpt:
        self = super()._adopt(handle)
        self._describe()
        return self

    def _describe(self) -> None:
        """Reads what never changes."""
        options = self._options
        self._width = int(self._stats.parameter_count)
        self._constraint_count = int(options.constraint_count)
        self._domain = Domain(self.bounds, options.kinds[: options.kind_count], options.notes)

    def _asked(self, ask: Function) -> BayesOptTrial | None:
        trial = abot_trial()
        with self._handle.lock:
            return None if ask(self._handle, trial) == abot_status.DONE else self._trial(trial)

    def _constraints(self, given: Any) -> Array:
        row = [] if given is None else [given] if np.ndim(given) == 0 else given
        values = converted("constraints", row, (None,))
        if len(values) != self._constraint_count:
            wanted = count_of(self._constraint_count, "constraint")
            raise ArgumentError(f"the search was made with {wanted} (got {len(values)})")
        return values

    def _measured(self, result: Struct, constraints: ArrayLike | None) -> Array:
        return self._constraints(constraints) if result.outcome == MEASURED else np.empty(0)

    def _reading(self, given: Any) -> tuple[float, Array]:
        """The score and the constraints in what a user's function gave. A fall needs no pair."""
        if self._constraint_count and isinstance(given, tuple | list):
            if len(given) != 2:
                raise TypeError(f"measure must give a score and its constraints (got {given!r})")
            score, constraints = real("the score", given[0]), given[1]
        else:
            score, constraints = real("the score", given), None
        return score, self._constraints(constraints) if math.isfinite(score) else np.empty(0)

    def _trial(self, trial: abot_trial, result: abot_result | None = None) -> BayesOptTrial:
        constraints = None
        if result is not None:
            constraints = np.empty(self._constraint_count)
            c.abot_bayesopt_get_constraints(self._handle, trial.row, constraints, len(constraints))
        return BayesOptTrial(
            id=trial.id,
            row=trial.row,
            parameters=self._domain.values(copied(trial.parameters, self._width)),
            descriptors=np.empty(0),
            predicted=trial.predicted,
            sd=trial.sd,
            score=None if result is None else result.score,
            fell=result is not None and result.outcome == abot_outcome.FELL,
            constraints=constraints,
        )

    def __repr__(self) -> str:
        stats, best, pending = self.stats, self.best, self._stats.pending
        parts = [f"BayesOpt of {self._width} parameters", f"{stats.trials} trials"]
        parts += [f"{pending} pending"] if pending > 1 else []
        parts += [f"best score {best.score:.4g}"] if best else []
        parts += ["none feasible"] if self._constraint_count and stats.trials and not best else []
        return f"<{', '.join(parts + ([stats.stop] if stats.stop else []))}>"
