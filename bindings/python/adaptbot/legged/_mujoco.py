"""MuJoCo, which is imported only when it is needed."""

from __future__ import annotations

from typing import Any

from adaptbot._core.system import needing_extra


def mujoco() -> Any:
    """The module."""
    with needing_extra("legged", "this needs MuJoCo"):
        import mujoco
    return mujoco
