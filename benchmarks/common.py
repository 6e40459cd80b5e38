"""What the benchmarks share. Each prints rows of a Markdown table."""

import json
import os
import subprocess
import sys

import numpy as np

import khepera_rl

os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
SEEDS = range(5000, 5010)
"""No default was chosen on these."""
COMMAND = [sys.executable, "-m", "khepera_rl"]


def row(*cells):
    def text(cell):
        if isinstance(cell, str):
            return cell
        return f"{cell:,.0f}" if abs(cell) >= 100 else f"{cell:.3g}"

    print("|", " | ".join(map(text, cells)), "|", flush=True)


def command(*arguments, **options):
    line = [*COMMAND, *map(str, arguments), "--json"]
    return json.loads(subprocess.run(line, capture_output=True, check=False, **options).stdout)


def study(name, task, learner="replay", seeds=SEEDS, max_steps=None, **settings):
    """Train on each seed, and print: solved, then median, mean and worst steps, median seconds."""
    runs = [
        khepera_rl.train(task, learner, seed=seed, max_steps=max_steps, settings={"task": settings})
        for seed in seeds
    ]
    steps = [run.steps if run.solved else np.inf for run in runs]
    solved = f"{sum(run.solved for run in runs)} of {len(runs)}"
    seconds = np.median([run.seconds for run in runs])
    row(name, learner, solved, np.median(steps), np.mean(steps), max(steps), seconds)
    return runs


def choose(parts):
    """Run the parts that the command line names, or all."""
    named = {part.__name__: part for part in parts}
    for name in sys.argv[1:] or named:
        print(f"\n{name}: {named[name].__doc__}", flush=True)
        named[name]()
