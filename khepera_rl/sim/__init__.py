"""A robot in a world, over planar or pybullet physics."""
