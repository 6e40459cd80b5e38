<robot name="khepera4">
  <link name="base_link">
    <inertial>
      <origin xyz="0 0 0.0305" />
      <mass value="0.486" />
      <inertia ixx="0.00072468594" iyy="0.00072468594" izz="0.0012043469" ixy="0" ixz="0" iyz="0" />
    </inertial>
    <visual>
      <origin xyz="0 0 0.0305" />
      <geometry>
        <cylinder radius="0.0704" length="0.055" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="0 0 0.0305" />
      <geometry>
        <cylinder radius="0.0704" length="0.055" />
      </geometry>
    </collision>
    <collision>
      <origin xyz="0.04928 0 0.003" />
      <geometry>
        <sphere radius="0.00294" />
      </geometry>
    </collision>
    <collision>
      <origin xyz="-0.04928 0 0.003" />
      <geometry>
        <sphere radius="0.00294" />
      </geometry>
    </collision>
  </link>
  <joint name="left_wheel_joint" type="continuous">
    <parent link="base_link" />
    <child link="left_wheel" />
    <origin xyz="0 0.0527 0.021" rpy="-1.5707963 0 0" />
    <axis xyz="0 0 1" />
  </joint>
  <link name="left_wheel">
    <inertial>
      <origin xyz="0 0 0" />
      <mass value="0.027" />
      <inertia ixx="0.00011907" iyy="0.00011907" izz="0.00011907" ixy="0" ixz="0" iyz="0" />
    </inertial>
    <visual>
      <origin xyz="0 0 0" />
      <geometry>
        <cylinder radius="0.021" length="0.004" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="0 0 0" />
      <geometry>
        <sphere radius="0.021" />
      </geometry>
    </collision>
  </link>
  <joint name="right_wheel_joint" type="continuous">
    <parent link="base_link" />
    <child link="right_wheel" />
    <origin xyz="0 -0.0527 0.021" rpy="-1.5707963 0 0" />
    <axis xyz="0 0 1" />
  </joint>
  <link name="right_wheel">
    <inertial>
      <origin xyz="0 0 0" />
      <mass value="0.027" />
      <inertia ixx="0.00011907" iyy="0.00011907" izz="0.00011907" ixy="0" ixz="0" iyz="0" />
    </inertial>
    <visual>
      <origin xyz="0 0 0" />
      <geometry>
        <cylinder radius="0.021" length="0.004" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="0 0 0" />
      <geometry>
        <sphere radius="0.021" />
      </geometry>
    </collision>
  </link>
  <joint name="ps0_joint" type="fixed">
    <parent link="base_link" />
    <child link="ps0" />
    <origin xyz="3.3065464e-19 0.0704 0.03" rpy="0 0 1.5707963" />
  </joint>
  <link name="ps0" />
  <joint name="ps1_joint" type="fixed">
    <parent link="base_link" />
    <child link="ps1" />
    <origin xyz="0.049780317 0.049780317 0.03" rpy="0 0 0.78539816" />
  </joint>
  <link name="ps1" />
  <joint name="ps2_joint" type="fixed">
    <parent link="base_link" />
    <child link="ps2" />
    <origin xyz="0.0704 0 0.03" rpy="0 0 0" />
  </joint>
  <link name="ps2" />
  <joint name="ps3_joint" type="fixed">
    <parent link="base_link" />
    <child link="ps3" />
    <origin xyz="0.0704 0 0.03" rpy="0 0 0" />
  </joint>
  <link name="ps3" />
  <joint name="ps4_joint" type="fixed">
    <parent link="base_link" />
    <child link="ps4" />
    <origin xyz="0.049780317 -0.049780317 0.03" rpy="0 0 -0.78539816" />
  </joint>
  <link name="ps4" />
  <joint name="ps5_joint" type="fixed">
    <parent link="base_link" />
    <child link="ps5" />
    <origin xyz="3.3065464e-19 -0.0704 0.03" rpy="0 0 -1.5707963" />
  </joint>
  <link name="ps5" />
  <joint name="ps6_joint" type="fixed">
    <parent link="base_link" />
    <child link="ps6" />
    <origin xyz="-0.049780317 -0.049780317 0.03" rpy="0 0 -2.3561945" />
  </joint>
  <link name="ps6" />
  <joint name="ps7_joint" type="fixed">
    <parent link="base_link" />
    <child link="ps7" />
    <origin xyz="-0.049780317 0.049780317 0.03" rpy="0 0 2.3561945" />
  </joint>
  <link name="ps7" />
</robot>
