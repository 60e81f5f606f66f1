"""Hormones and rules, coded as parameters."""

from __future__ import annotations

import ctypes
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from adaptbot._c import ahhs as c
from adaptbot._core.arrays import Array, converted
from adaptbot._core.ffi import filled
from adaptbot._core.handle import Handle, Loaded, checked
from adaptbot.ahhs._controller import Controller, _Chemistry, _settings
from adaptbot.base import Random, _drawing_from


def _borrowed(pointer: Any, count: int) -> Any:
    return (pointer._type_ * count).from_address(ctypes.addressof(pointer.contents))


def _genome_options(**shape: Any) -> c.abot_ahhs_genome_options:
    return filled(c.abot_ahhs_genome_options, c.abot_ahhs_genome_options_init, **shape)


class Genome(Loaded, _Chemistry):
    """Hormones and rules, coded as parameters from 0 to 1. `print` lists them.

    Args:
        random: The stream from which it is drawn.
        hormone_count, rule_count: The defaults are the paper's.
        sensor_channel_count, actuator_channel_count: The channels that its rules can use.
        max_diffusion: It suits bodies with up to 0.9 / this edges and ports at a compartment.
    """

    _destroy = c.abot_ahhs_genome_destroy
    _save, _save_file = c.abot_ahhs_genome_save, c.abot_ahhs_genome_save_file
    _load, _load_file = c.abot_ahhs_genome_load, c.abot_ahhs_genome_load_file

    def __init__(
        self,
        random: Random,
        *,
        hormone_count: int = 15,
        rule_count: int = 60,
        sensor_channel_count: int = 1,
        actuator_channel_count: int = 1,
        max_diffusion: float = 0.1,
    ) -> None:
        options = _genome_options(
            hormone_count=hormone_count,
            rule_count=rule_count,
            sensor_channel_count=sensor_channel_count,
            actuator_channel_count=actuator_channel_count,
            max_diffusion=max_diffusion,
        )
        create = c.abot_ahhs_genome_create
        with _drawing_from(random) as stream:
            self._handle = Handle(self._destroy).made_by(create, options, stream)

    @classmethod
    def from_parameters(cls, parameters: ArrayLike, **options: Any) -> Genome:
        """The genome of a parameter vector, such as a candidate of `Elites` or a row of a map.

        A vector does not say what shape it was made for, and in another shape it is another
        controller. `options` are the keywords of `Genome`, as `genome.options` gives them. The two
        channel counts are required; the others have `Genome`'s defaults.
        """
        channels = "sensor_channel_count", "actuator_channel_count"
        if missing := [name for name in channels if name not in options]:
            raise TypeError(
                f"from_parameters needs the channel counts, and lacks {' and '.join(missing)}: "
                "pass **genome.options of a genome of that shape"
            )
        genome = cls(Random(), **options)
        genome.parameters = converted("parameters", parameters, genome.parameters.shape)
        return genome

    @classmethod
    def _cloned(cls, pointer: Any) -> Genome:
        return cls._adopt(Handle(cls._destroy).made_by(c.abot_ahhs_genome_clone, pointer))

    def copy(self) -> Genome:
        """An equal genome, which changes separately."""
        return self._cloned(self._handle)

    @property
    def options(self) -> dict[str, Any]:
        """Its shape, as keywords for another."""
        getter = c.abot_ahhs_genome_get_options
        return _settings(self._handle.get(getter, c.abot_ahhs_genome_options))

    @property
    def parameters(self) -> Array:
        """A read-only copy: 4 for each hormone, then 13 for each rule. Assign a vector to set."""
        parameters = np.empty(c.abot_ahhs_genome_parameter_count(self._handle))
        c.abot_ahhs_genome_get_parameters(self._handle, parameters, len(parameters))
        parameters.flags.writeable = False
        return parameters

    @parameters.setter
    def parameters(self, parameters: ArrayLike) -> None:
        parameters = converted("parameters", parameters, self.parameters.shape)
        c.abot_ahhs_genome_set_parameters(self._handle, parameters, len(parameters))

    def _described(self) -> c.abot_ahhs_options:
        return self._handle.get(c.abot_ahhs_genome_express, c.abot_ahhs_options)

    def express(self, **body: Any) -> Controller:
        """A controller, with levels from 0 to 1 and commands from -1 to 1.

        `body` takes the keywords of `Controller`. Genomes expect readings from 0 to 1.
        """
        with self._handle.lock:
            options = self._described()
            names = "min_level", "max_level", "min_command", "max_command"
            clamps = {name: getattr(options, name) for name in names}
            hormones = _borrowed(options.hormones, options.hormone_count)
            rules = _borrowed(options.rules, options.rule_count)
            return Controller(hormones, rules, **clamps | body)

    def mutate(self, random: Random, *, rate: float = 0.2, sigma: float = 0.2) -> None:
        """Gives each gene the chance `rate` of a normal step, of `sigma` of a parameter's range."""
        with _drawing_from(random) as stream:
            c.abot_ahhs_genome_mutate(self._handle, rate, sigma, stream)

    def cross(self, donor: Genome, random: Random) -> None:
        """Takes a run of hormone genes and a run of rule genes from a genome of the same shape."""
        donor = checked("donor", donor, Genome)
        with _drawing_from(random) as stream:
            c.abot_ahhs_genome_cross(self._handle, donor._handle, stream)

    def switch_hormone(self, hormone: int, *, on: bool) -> None:
        """Switches a hormone off or on."""
        c.abot_ahhs_genome_switch_hormone(self._handle, hormone, bool(on))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Genome) and self.to_bytes() == other.to_bytes()

    def __str__(self) -> str:
        size = ctypes.c_size_t()
        c.abot_ahhs_genome_format(self._handle, None, 0, size)
        buffer = ctypes.create_string_buffer(size.value)
        c.abot_ahhs_genome_format(self._handle, buffer, len(buffer), size)
        return buffer.value.decode().rstrip()

    def __repr__(self) -> str:
        return "<Genome of {hormone_count} hormones and {rule_count} rules>".format(**self.options)
