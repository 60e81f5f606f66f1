"""Finding and reading the collision meshes that a URDF file names."""

from __future__ import annotations

import os
from pathlib import Path, PurePosixPath
from typing import Any

from adaptbot._core.system import needing_extra
from adaptbot._core.words import one_line
from adaptbot.errors import FormatError

_STL_HEADER, _STL_TRIANGLE, _MOST_STL_TRIANGLES = 84, 50, 200_000
"""Bytes in a binary STL file, and MuJoCo's limit."""


def find_mesh(name: str, folder: Path) -> Path:
    """Looks beside the file, in each folder above it, and where ROS keeps packages."""
    scheme, _, rest = name.rpartition("://")
    roots = [folder, *folder.parents]
    roots += map(Path, filter(None, os.environ.get("ROS_PACKAGE_PATH", "").split(os.pathsep)))
    prefixes = filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))
    roots += (Path(prefix, "share") for prefix in prefixes)
    parts = PurePosixPath(rest).parts
    # The package's own folder may have any name, and a copied one may lack the folders above it.
    places = [Path(root, *parts[cut:]) for cut in (0, 1) for root in roots]
    places += [Path(root, *parts[cut:]) for cut in range(2, len(parts)) for root in roots[:2]]
    found = next((place for place in places if place.is_file()), None)
    if found is None:
        raise FormatError(
            f"the collision mesh {name!r} is not there: keep the description in its package"
            + (", or set ROS_PACKAGE_PATH" if scheme == "package" else "")
        )
    return found


def fill_mesh(mesh: Any, path: Path) -> None:
    """Gives MuJoCo's mesh a file that it can read, or else the vertices as trimesh reads them."""
    if path.suffix.lower() == ".obj" or _is_binary_stl(path):
        mesh.file = str(path)
        return
    with needing_extra("legged", f"{path}: this mesh needs trimesh and pycollada"):
        import trimesh

        try:
            scene = trimesh.load_scene(path)
            vertices = (scene.convert_units("meters") if scene.units else scene).to_mesh().vertices
        except ImportError:  # it imports pycollada only now
            raise
        except Exception as error:  # each of its readers fails in its own way
            raise FormatError(f"the mesh {path} cannot be read: {one_line(error):.200}") from None
    if len(vertices) < 4:
        raise FormatError(f"the mesh {path} is empty, or is not a mesh")
    mesh.file, mesh.uservert = "", vertices.ravel().tolist()


def _is_binary_stl(path: Path) -> bool:
    with open(path, "rb") as file:
        count = int.from_bytes(file.read(_STL_HEADER)[-4:], "little")
    fits = path.stat().st_size == _STL_HEADER + _STL_TRIANGLE * count
    return path.suffix.lower() == ".stl" and fits and count <= _MOST_STL_TRIANGLES
