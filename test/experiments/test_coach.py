import numpy as np
import pytest

from khepera_rl.compiled.random import Random
from khepera_rl.control.wanderer import Wanderer
from khepera_rl.experiments.coach import CHECK, LEARN, Coach
from khepera_rl.experiments.episodes import EPISODE, play
from khepera_rl.interfaces import RUNNING, TRUNCATED, Criterion

CRITERION = Criterion(200, 0.98)


def episode(success, steps=5):
    return np.array([(steps, steps, 4 * success, 0, success)], EPISODE)


@pytest.mark.parametrize(
    ("failures", "solved", "played"),
    [((), True, 200), ((60, 110, 160, 199), True, 200), ((60, 61), False, 62), ((3,), False, 4)],
)
def test_a_check_passes_at_98_percent_of_200_and_fails_early(failures, solved, played):
    coach = Coach(steps=100)
    while coach.phase == CHECK:
        coach.record(CHECK, episode(coach.check.episodes not in failures), CRITERION)
    assert (coach.solved, coach.episodes) == (solved, played)


def test_no_check_begins_until_learning_has_outspent_the_failed_ones():
    coach, generator = Coach(), np.random.default_rng(0)
    while coach.steps < 20_000:
        if coach.phase == CHECK and not coach.check.episodes:
            assert coach.check_steps <= coach.steps
        steps = 5 if coach.phase == LEARN else 50
        coach.record(coach.phase, episode(generator.random() < 0.9, steps), CRITERION)
    assert coach.check_steps > 10_000


def test_glimpses_are_cut_short_and_count_toward_the_check():
    class Standing:
        observation = np.zeros(1, np.float32)

        def reset(self, seed):
            self.steps = 0

        def step(self, action):
            self.steps += 1
            return 0.0, TRUNCATED if self.steps == 1500 else RUNNING

        def outcome(self):
            return 1.0, self.steps

    task, coach, criterion = Standing(), Coach(steps=100), Criterion(5, 1, glimpses=3)
    while not coach.solved:
        log = play(task, Wanderer(2, Random.create()), 0, 0, coach.batch(criterion, 100))
        coach.record(CHECK, log, criterion)
    assert (coach.episodes, coach.check_steps) == (5, 3 * 1000 + 2 * 1500)


def test_a_worse_check_does_not_replace_the_best():
    coach = Coach()
    verdicts = []
    for streak in 3, 9, 2, 9:
        for _ in range(streak):
            coach.record(CHECK, episode(True), CRITERION)
        verdicts.append(coach.record(CHECK, episode(False), CRITERION))
    assert verdicts == [True, True, False, True]


@pytest.mark.parametrize(("ticks", "checks"), [(100, 1), (101, 17)])
def test_a_detour_puts_success_off_but_not_for_ever(ticks, checks):
    coach = Coach()
    while not coach.solved:
        coach.record(coach.phase, episode(True, ticks), Criterion(200, 0.98, par=100))
    assert coach.check_steps == ticks * (20 * (checks - 1) + 200)
