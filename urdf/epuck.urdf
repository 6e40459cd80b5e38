<robot name="epuck">
  <link name="base_link">
    <inertial>
      <origin xyz="0 0 0.024" />
      <mass value="0.135" />
      <inertia ixx="6.118875e-05" iyy="6.118875e-05" izz="8.26875e-05" ixy="0" ixz="0" iyz="0" />
    </inertial>
    <visual>
      <origin xyz="0 0 0.024" />
      <geometry>
        <cylinder radius="0.035" length="0.042" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="0 0 0.024" />
      <geometry>
        <cylinder radius="0.035" length="0.042" />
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
    <origin xyz="0 0.0265 0.02" rpy="-1.5707963 0 0" />
    <axis xyz="0 0 1" />
  </joint>
  <link name="left_wheel">
    <inertial>
      <origin xyz="0 0 0" />
      <mass value="0.0075" />
      <inertia ixx="3e-05" iyy="3e-05" izz="3e-05" ixy="0" ixz="0" iyz="0" />
    </inertial>
    <visual>
      <origin xyz="0 0 0" />
      <geometry>
        <cylinder radius="0.02" length="0.004" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="0 0 0" />
      <geometry>
        <sphere radius="0.02" />
      </geometry>
    </collision>
  </link>
  <joint name="right_wheel_joint" type="continuous">
    <parent link="base_link" />
    <child link="right_wheel" />
    <origin xyz="0 -0.0265 0.02" rpy="-1.5707963 0 0" />
    <axis xyz="0 0 1" />
  </joint>
  <link name="right_wheel">
    <inertial>
      <origin xyz="0 0 0" />
      <mass value="0.0075" />
      <inertia ixx="3e-05" iyy="3e-05" izz="3e-05" ixy="0" ixz="0" iyz="0" />
    </inertial>
    <visual>
      <origin xyz="0 0 0" />
      <geometry>
        <cylinder radius="0.02" length="0.004" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="0 0 0" />
      <geometry>
        <sphere radius="0.02" />
      </geometry>
    </collision>
  </link>
  <joint name="ps0_joint" type="fixed">
    <parent link="base_link" />
    <child link="ps0" />
    <origin xyz="1.2246468e-19 0.035 0.033" rpy="0 0 1.5707963" />
  </joint>
  <link name="ps0" />
  <joint name="ps1_joint" type="fixed">
    <parent link="base_link" />
    <child link="ps1" />
    <origin xyz="0.024748737 0.024748737 0.033" rpy="0 0 0.78539816" />
  </joint>
  <link name="ps1" />
  <joint name="ps2_joint" type="fixed">
    <parent link="base_link" />
    <child link="ps2" />
    <origin xyz="0.033819299 0.0090142745 0.033" rpy="0 0 0.26179939" />
  </joint>
  <link name="ps2" />
  <joint name="ps3_joint" type="fixed">
    <parent link="base_link" />
    <child link="ps3" />
    <origin xyz="0.033819299 -0.0090142745 0.033" rpy="0 0 -0.26179939" />
  </joint>
  <link name="ps3" />
  <joint name="ps4_joint" type="fixed">
    <parent link="base_link" />
    <child link="ps4" />
    <origin xyz="0.024748737 -0.024748737 0.033" rpy="0 0 -0.78539816" />
  </joint>
  <link name="ps4" />
  <joint name="ps5_joint" type="fixed">
    <parent link="base_link" />
    <child link="ps5" />
    <origin xyz="1.2246468e-19 -0.035 0.033" rpy="0 0 -1.5707963" />
  </joint>
  <link name="ps5" />
  <joint name="ps6_joint" type="fixed">
    <parent link="base_link" />
    <child link="ps6" />
    <origin xyz="-0.03031618 -0.017490837 0.033" rpy="0 0 -2.6179939" />
  </joint>
  <link name="ps6" />
  <joint name="ps7_joint" type="fixed">
    <parent link="base_link" />
    <child link="ps7" />
    <origin xyz="-0.03031618 0.017490837 0.033" rpy="0 0 2.6179939" />
  </joint>
  <link name="ps7" />
</robot>
