# GCtronic's e-puck, through its ROS drivers. khepera1.yaml explains the names.
radius: 0.035
height: 0.045
mass: 0.150
wheel_radius: 0.020
axle: 0.053
top_speed: 0.125
cruise_speed: 0.075
corridor: 0.110
sensor_height: 0.033
sensors:
  - [0.0, 0.033, 90]
  - [0.0233, 0.0233, 45]
  - [0.0319, 0.0085, 15]
  - [0.0319, -0.0085, -15]
  - [0.0233, -0.0233, -45]
  - [0.0, -0.033, -90]
  - [-0.0286, -0.0165, -150]
  - [-0.0286, 0.0165, 150]
rays: [-15, 0, 15]
proximity: [[0.0, 4095], [0.005, 2133], [0.01, 1466], [0.015, 601], [0.02, 384], [0.03, 235],
            [0.04, 158], [0.05, 120]]
light_sensors: [0, 5]
light_cone: 60
# A guess: the Khepera I's curve, over the raw counts that the real robot's driver publishes as
# illuminance. `calibrate` measures the ends, whichever of them is the greater.
light: [[0.0, 400], [0.075, 600], [0.1, 800], [0.2, 2000], [0.4, 3000], [0.9, 3600], [1.2, 4000]]
channels: [5, 6, 7, 0, 1, 2, 3, 4]
