"""`python -m adaptbot` is the command `adaptbot`."""

import sys

from adaptbot.cli import main

sys.exit(main())
