"""The evaluator that `adaptbot evolve` starts for a `function`.

In a process of its own, the function can be timed out, and may crash, as any program may.
"""

from __future__ import annotations

import importlib.util
import json
import math
import os
import sys
from typing import Any

from adaptbot._core.ffi import real
from adaptbot.ahhs import Controller


def serve() -> None:
    """Scores candidates with the first argument, FILE:NAME, until the input ends."""
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as answers:
        # Whatever the function prints or reads must not pass for a line of ours.
        os.dup2(2, 1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

        def say(**message: Any) -> None:
            answers.write(f"{json.dumps(message)}\n".encode())
            answers.flush()

        function = _imported(*sys.argv.pop(1).rsplit(":", 1))
        for request in requests:
            say(snapshot=True)
            snapshot = bytes.fromhex(json.loads(requests.readline())["snapshot"])
            answer = function(Controller.from_bytes(snapshot))
            score = math.nan if answer is None else real("the function's score", answer)
            say(id=json.loads(request)["id"], score=score if math.isfinite(score) else None)


def _imported(file: str, name: str) -> Any:
    folder, base = os.path.split(os.path.abspath(file))
    sys.path.insert(0, folder)
    sys.argv[:] = [file]
    spec = importlib.util.spec_from_file_location(base.removesuffix(".py"), file)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(spec.name, module)
    spec.loader.exec_module(module)
    return getattr(module, name)
