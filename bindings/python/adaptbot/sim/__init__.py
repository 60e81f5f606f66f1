"""Fast robot simulators, from libadaptbot-sim."""

from adaptbot.sim.arena import Arena, Body, Pose, Ring, Sensed
from adaptbot.sim.hexapod import Hexapod, Walks

__all__ = ["Arena", "Body", "Hexapod", "Pose", "Ring", "Sensed", "Walks"]
