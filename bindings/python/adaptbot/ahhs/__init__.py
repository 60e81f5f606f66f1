"""Hormone controllers: written by hand, coupled into modular robots, or evolved."""

from adaptbot.ahhs._controller import Controller, Hormone, Rule
from adaptbot.ahhs._evolution import Evolution, EvolutionStats
from adaptbot.ahhs._genome import Genome

__all__ = ["Controller", "Evolution", "EvolutionStats", "Genome", "Hormone", "Rule"]
