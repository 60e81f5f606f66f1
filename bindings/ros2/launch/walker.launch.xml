<launch>
  <arg name="config" description="A YAML file of the node's parameters"/>
  <arg name="joint_states" default="joint_states" description="sensor_msgs/JointState"/>
  <arg name="imu" default="imu/data" description="sensor_msgs/Imu, with an orientation"/>
  <arg name="cmd_vel" default="cmd_vel" description="geometry_msgs/Twist"/>
  <arg name="odom" default="odom" description="nav_msgs/Odometry, if there is any"/>
  <arg name="targets" default="targets" description="Your controller's output, for the guard"/>
  <arg name="commands" default="forward_position_controller/commands"
       description="The forward position controller's input"/>
  <arg name="use_sim_time" default="false" description="Whether to follow /clock"/>

  <node pkg="adaptbot_ros" exec="walker" output="screen">
    <param from="$(var config)"/>
    <param name="use_sim_time" value="$(var use_sim_time)"/>
    <remap from="joint_states" to="$(var joint_states)"/>
    <remap from="imu/data" to="$(var imu)"/>
    <remap from="cmd_vel" to="$(var cmd_vel)"/>
    <remap from="odom" to="$(var odom)"/>
    <remap from="targets" to="$(var targets)"/>
    <remap from="forward_position_controller/commands" to="$(var commands)"/>
  </node>
</launch>
