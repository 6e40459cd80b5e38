<robot name="khepera2">
  <link name="base_link">
    <inertial>
      <origin xyz="0 0 0.0165" />
      <mass value="0.072" />
      <inertia ixx="2.6424e-05" iyy="2.6424e-05" izz="4.41e-05" ixy="0" ixz="0" iyz="0" />
    </inertial>
    <visual>
      <origin xyz="0 0 0.0165" />
      <geometry>
        <cylinder radius="0.035" length="0.027" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="0 0 0.0165" />
      <geometry>
        <cylinder radius="0.035" length="0.027" />
      </geometry>
    </collision>
    <collision>
      <origin xyz="0.0245 0 0.003" />
      <geometry>
        <sphere radius="0.00294" />
      </geometry>
    </collision>
    <collision>
      <origin xyz="-0.0245 0 0.003" />
      <geometry>
        <sphere radius="0.00294" />
      </geometry>
    </collision>
  </link>
  <joint name="left_wheel_joint" type="continuous">
    <parent link="base_link" />
    <child link="left_wheel" />
    <origin xyz="0 0.0265 0.0075" rpy="-1.5707963 0 0" />
    <axis xyz="0 0 1" />
  </joint>
  <link name="left_wheel">
    <inertial>
      <origin xyz="0 0 0" />
      <mass value="0.004" />
      <inertia ixx="2.25e-06" iyy="2.25e-06" izz="2.25e-06" ixy="0" ixz="0" iyz="0" />
    </inertial>
    <visual>
      <origin xyz="0 0 0" />
      <geometry>
        <cylinder radius="0.0075" length="0.004" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="0 0 0" />
      <geometry>
        <sphere radius="0.0075" />
      </geometry>
    </collision>
  </link>
  <joint name="right_wheel_joint" type="continuous">
    <parent link="base_link" />
    <child link="right_wheel" />
    <origin xyz="0 -0.0265 0.0075" rpy="-1.5707963 0 0" />
    <axis xyz="0 0 1" />
  </joint>
  <link name="right_wheel">
    <inertial>
      <origin xyz="0 0 0" />
      <mass value="0.004" />
      <inertia ixx="2.25e-06" iyy="2.25e-06" izz="2.25e-06" ixy="0" ixz="0" iyz="0" />
    </inertial>
    <visual>
      <origin xyz="0 0 0" />
      <geometry>
        <cylinder radius="0.0075" length="0.004" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="0 0 0" />
      <geometry>
        <sphere radius="0.0075" />
      </geometry>
    </collision>
  </link>
  <joint name="ps0_joint" type="fixed">
    <parent link="base_link" />
    <child link="ps0" />
    <origin xyz="0.0121 0.035 0.0165" rpy="0 0 1.5707963" />
  </joint>
  <link name="ps0" />
  <joint name="ps1_joint" type="fixed">
    <parent link="base_link" />
    <child link="ps1" />
    <origin xyz="0.025048737 0.024448737 0.0165" rpy="0 0 0.78539816" />
  </joint>
  <link name="ps1" />
  <joint name="ps2_joint" type="fixed">
    <parent link="base_link" />
    <child link="ps2" />
    <origin xyz="0.035 0.007 0.0165" rpy="0 0 0" />
  </joint>
  <link name="ps2" />
  <joint name="ps3_joint" type="fixed">
    <parent link="base_link" />
    <child link="ps3" />
    <origin xyz="0.035 -0.007 0.0165" rpy="0 0 0" />
  </joint>
  <link name="ps3" />
  <joint name="ps4_joint" type="fixed">
    <parent link="base_link" />
    <child link="ps4" />
    <origin xyz="0.025048737 -0.024448737 0.0165" rpy="0 0 -0.78539816" />
  </joint>
  <link name="ps4" />
  <joint name="ps5_joint" type="fixed">
    <parent link="base_link" />
    <child link="ps5" />
    <origin xyz="0.0121 -0.035 0.0165" rpy="0 0 -1.5707963" />
  </joint>
  <link name="ps5" />
  <joint name="ps6_joint" type="fixed">
    <parent link="base_link" />
    <child link="ps6" />
    <origin xyz="-0.035 -0.0121 0.0165" rpy="0 0 3.1415927" />
  </joint>
  <link name="ps6" />
  <joint name="ps7_joint" type="fixed">
    <parent link="base_link" />
    <child link="ps7" />
    <origin xyz="-0.035 0.0121 0.0165" rpy="0 0 3.1415927" />
  </joint>
  <link name="ps7" />
</robot>
