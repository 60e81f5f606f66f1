"""Fast robot simulators, from libadaptbot-sim."""

from adaptbot.sim.arena import Arena, Body, Pose, Ring, Sensed
from adaptbot.sim.arm import Arm, Reaches
from adaptbot.sim.hexapod import Hexapod, Walks

__all__ = ["Arena", "Arm", "Body", "Hexapod", "Pose", "Reaches", "Ring", "Sensed", "Walks"]
