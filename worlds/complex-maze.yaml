# The shortest way passes two side openings, one of which leads round a ring and one to a dead end.
map: |
  A.......B
  ####.####
  ##...####
  ####.####
  ####.....
  ####.###.
  .....###.
  .###.###.
  .##a.b##.
  .###.###.
  .###S###.
  .#######.
  .........
