import numpy as np
import pytest
from support import simulation


def test_both_simulators_see_the_same_walls():
    planar, bullet = (simulation(b, {"task": "complex-maze"}).body for b in ("planar", "bullet"))
    generator, apart, sights = np.random.default_rng(0), [], []
    floor = np.array([(0.405, y) for y in np.arange(0.225, 1.13, 0.01)])
    for _ in range(500):
        x, y = generator.choice(floor) + generator.uniform(-0.015, 0.015, 2)
        heading, target = generator.uniform(0, 7), generator.uniform(0, 0.8, 2)
        for body in planar, bullet:
            body.place(x, y, heading)
        apart.append(abs(planar.gaps - bullet.gaps))
        sights.append([body.sees(x, y, *target) for body in (planar, bullet)])
    # pybullet rounds the corners of boxes, so a ray that grazes one may differ.
    assert np.mean(np.array(apart) < 0.0005) > 0.99
    assert np.mean([first == second for first, second in sights]) > 0.99
    assert 0 < np.mean(sights) < 1


@pytest.mark.parametrize("wheels", [(0.08, 0.08), (-0.06, 0.06), (0.02, 0.14)])
def test_both_simulators_drive_the_same_line_spin_and_arc(wheels):
    room = {"task.map": "A....\n.....\n....S"}
    planar, bullet = (simulation(backend, room).body for backend in ("planar", "bullet"))
    for body in planar, bullet:
        body.place(0.2, 0.1, 0.0)
        for speeds in [(0.08, 0.08)] * 3 + [wheels] * 14:
            body.move(*speeds)
    np.testing.assert_allclose(bullet.pose[:2], planar.pose[:2], atol=0.0008)
    np.testing.assert_allclose(bullet.pose[2:], planar.pose[2:], atol=0.02)
