# The lit lamp in the stem says which arm holds the goal.
map: |
  A.......B
  ####.####
  ####.####
  ###a.b###
  ####.####
  ####S####
