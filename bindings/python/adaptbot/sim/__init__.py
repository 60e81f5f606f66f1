"""Fast robot simulators, from libadaptbot-sim."""

from adaptbot.sim.hexapod import Hexapod, Walks

__all__ = ["Hexapod", "Walks"]
