"""ROS 2 nodes for libadaptbot. doc/guide/ros2.md describes their topics and parameters."""
