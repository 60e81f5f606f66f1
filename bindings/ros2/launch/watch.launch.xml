<launch>
  <arg name="baseline" description="A baseline that adaptbot watch learnt from a bag, and saved"/>
  <arg name="use_sim_time" default="false" description="Whether to follow /clock"/>

  <node pkg="adaptbot_ros" exec="watch" output="screen">
    <param name="baseline" value="$(var baseline)"/>
    <param name="use_sim_time" value="$(var use_sim_time)"/>
  </node>
</launch>
