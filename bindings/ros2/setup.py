"""The ament_python package. colcon builds it, and package.xml describes it."""

from xml.etree import ElementTree

from setuptools import setup

NAME = "adaptbot_ros"

setup(
    name=NAME,
    version=ElementTree.parse("package.xml").findtext("version"),
    packages=[NAME],
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
        (f"share/{NAME}/launch", ["launch/walker.launch.xml", "launch/watch.launch.xml"]),
    ],
    entry_points={"console_scripts": [f"{x} = {NAME}.{x}:main" for x in ("walker", "watch")]},
)
