"""How many trials learning takes. `python benchmarks/learning.py [PART...]`"""

import gymnasium
import numpy as np
from common import SEEDS, choose, command, row, study

import khepera_rl
from khepera_rl.experiments.controller import Controller


def spread(runs, key, episodes, **settings):
    layer = {name.replace("__", "."): value for name, value in settings.items()}
    scores = [khepera_rl.evaluate(run, episodes=episodes, settings=layer)[key] for run in runs]
    return f"{min(scores):.3f} to {max(scores):.3f}, mean {np.mean(scores):.3f}"


def maze(world, learner):
    runs = study(world, world, learner)
    row("in pybullet", spread(runs, "success_rate", 100, robot__backend="bullet"))
    row("lamps off", spread(runs, "success_rate", 1000, task__lamps=False))
    row("ticks in 100 episodes", spread(runs, "ticks", 100))
    row("decisions", spread(runs, "median_steps", 100))


def tmaze():
    """both learners, then the same controllers in pybullet and in the dark"""
    for learner in "replay", "online":
        maze("tmaze", learner)


def complex_maze():
    """the same"""
    for learner in "replay", "online":
        maze("complex-maze", learner)


def tails():
    """a hundred seeds"""
    for world in "tmaze", "complex-maze":
        study(world, world, seeds=range(5000, 5100))


def memoryless():
    """the best policy from concept to behavior, under three codebooks"""
    for world in "tmaze", "complex-maze":
        checks = [command("world", "check", world, "--seed", seed) for seed in SEEDS[:3]]
        row(world, *(check["memoryless_success"] for check in checks))


def grids():
    """the T-mazes of chapter 6"""
    for task, length in ("grid-tmaze", 50), ("grid-tmaze", 70), ("noisy-tmaze", 50):
        study(f"{task} {length}", task, length=length)
    study("grid-tmaze 200, no penalty", "grid-tmaze", length=200, still_reward=0)
    study("grid-tmaze 1,500", "grid-tmaze", length=1500)


def longest():
    """length 10,000"""
    study("grid-tmaze 10,000", "grid-tmaze", max_steps=6_000_000, length=10_000)


def cells():
    """complex-maze: who decides the goal when two episodes with opposite signs swap their cells"""

    def drive(policy: Controller, env, seed, transplant=None):
        (observation, _), over, steps, state = env.reset(seed=seed), False, 0, None
        policy.reset()
        tape = policy.agent.scratch
        while not over:
            if steps == 4:  # Past the lamp, and before the last junction.
                state = tape.rows[1].copy(), tape.states[1].copy()
                if transplant:
                    tape.rows[1], tape.states[1] = transplant
            observation, _, terminated, truncated, info = env.step(policy.act(observation))
            over, steps = terminated or truncated, steps + 1
        return env.unwrapped._simulation.referee.episode.goal, info["is_success"], terminated, state

    shares = []
    for seed in SEEDS:
        run = khepera_rl.train("complex-maze", seed=seed)
        env = gymnasium.make("khepera_rl/Khepera-v0", world="complex-maze", settings={"seed": seed})
        own = [drive(run.policy, env, episode) for episode in range(100)]
        donors = {goal: state for goal, _, _, state in own}
        swapped = [drive(run.policy, env, n, donors[1 - own[n][0]]) for n in range(100)]
        shares.append(np.mean([ended and not success for _, success, ended, _ in swapped]))
    row("went to the other episode's goal", *shares)


if __name__ == "__main__":
    choose([tmaze, complex_maze, tails, memoryless, grids, longest, cells])
