"""Fast robot simulators, from libadaptbot-sim."""

from adaptbot.sim.arena import Arena, Body, Pose, Ring, Sensed
from adaptbot.sim.arm import Arm, Reaches
from adaptbot.sim.hexapod import Hexapod, MeasuredWalks, Walks

__all__ = [
    "Arena",
    "Arm",
    "Body",
    "Hexapod",
    "MeasuredWalks",
    "Pose",
    "Reaches",
    "Ring",
    "Sensed",
    "Walks",
]
