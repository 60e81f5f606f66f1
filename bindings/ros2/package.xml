<?xml version="1.0"?>
<package format="3">
  <name>adaptbot_ros</name>
  <version>1.1.0</version>
  <description>
    Notices that a robot's joints have stopped following their commands, and walks a legged robot on
    through a failed motor. It needs the Python package adaptbot, which pip installs.
  </description>
  <maintainer email="nobody@example.invalid">The libadaptbot project</maintainer>
  <license>GPL-3.0-or-later</license>

  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>launch_xml</exec_depend>
  <exec_depend>nav_msgs</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>rosgraph_msgs</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
