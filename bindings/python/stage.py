#!/usr/bin/env python3
"""usage: stage.py BUILD STAMP LIBRARY...

Makes BUILD/python/adaptbot out of links to the sources, and the command BUILD/bin/adaptbot.
"""

import os
import sys
from pathlib import Path

COMMAND = """\
#!/usr/bin/python3
# Debian's packages serve this Python, which may not be the one on the PATH.
import sys
from pathlib import Path

build = Path(__file__).resolve().parents[1]
sys.path[0] = str(build / "python")
sys.path += map(str, build.glob("venv/lib/python%d.%d/site-packages" % sys.version_info[:2]))
from adaptbot.cli import main

if __name__ == "__main__":
    sys.exit(main())
"""

build, stamp, *libraries = (Path(each).resolve() for each in sys.argv[1:])
source, package = Path(__file__).resolve().with_name("adaptbot"), build / "python/adaptbot"

links = {
    package / path.relative_to(source): str(path)
    for path in source.rglob("*")
    if path.is_file() and path.parent.name != "__pycache__"
}
links |= {package / path.name: os.path.relpath(path, package) for path in libraries}
for path in list(package.rglob("*")):
    if path.is_symlink() and os.readlink(path) != links.get(path):
        path.unlink()
for path, target in links.items():
    if not path.is_symlink():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        path.symlink_to(target)

command = build / "bin/adaptbot"
command.parent.mkdir(exist_ok=True)
command.write_text(COMMAND)
command.chmod(0o755)
stamp.touch()
