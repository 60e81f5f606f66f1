"""Pictures. Each function returns a matplotlib `Figure`, to save with `savefig` or to change.

None of them touches pyplot's state, or needs a display.
"""

from adaptbot.plot._maps import map_figure
from adaptbot.plot._recoveries import recovery_figure
from adaptbot.plot._results import results_figure

__all__ = ["map_figure", "recovery_figure", "results_figure"]
