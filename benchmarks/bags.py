"""Recording, reading and learning from bags. `python benchmarks/bags.py [PART...]`"""

import itertools
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from common import SEEDS, choose, command, row

import khepera_rl
from khepera_rl import topics
from khepera_rl.bags.reader import Bag
from khepera_rl.bags.writer import BagWriter

READ = """
import sys, time
from khepera_rl.bags.episodes import recorded_episodes
from khepera_rl.bags.reader import Bag
began = time.perf_counter()
ticks = sum(len(episode.stamps) for episode in recorded_episodes(Bag(sys.argv[1])))
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM")).split()[1]
print(ticks / 20 / (time.perf_counter() - began), int(peak) / 1000)
"""


def cost():
    """ticks a second without and with recording, median of five in turn; and the share lost"""
    khepera_rl.train("tmaze", out="driver")
    rates = []
    for number in range(5):
        drives = (
            command("run", "--controller", "driver", "--episodes", 25, *options)
            for options in ([], ["--record", f"drive{number}"])
        )
        rates.append([drive["ticks"] / drive["seconds"] for drive in drives])
    plain, recorded = np.median(rates, axis=0)
    row(plain, recorded, 1 - recorded / plain)


def learning():
    """success in pybullet of ten learners, each taught by one bag of random episodes"""
    for episodes, bags in (200, SEEDS[:1]), (40, SEEDS[1:4]):
        for seed in bags:
            command(
                "run", "tmaze", "--random", "--episodes", episodes, "--seed", seed, "--record", seed
            )
            runs = (khepera_rl.train(bags=[str(seed)], seed=learner) for learner in SEEDS)
            scores = [
                khepera_rl.evaluate(run, episodes=40, settings={"robot.backend": "bullet"})
                for run in runs
            ]
            row(f"{episodes} episodes", *(score["success_rate"] for score in scores))


def reading():
    """a recording repeated, and flushed as at 20 Hz: megabytes, times real time, peak megabytes"""
    command("run", "tmaze", "--random", "--episodes", 10, "--record", "short")
    short = Bag("short")
    places = {name: place for place, name in enumerate(short.types)}
    messages = [(time, places[name], data) for name, time, data in short.raw_messages(places)]
    span, flush = messages[-1][0], 0.4 * topics.SECOND
    for hours in 1, 10:
        writer = BagWriter(path := Path(f"{hours}h"), short.types, {})
        for lap in range(int(hours * 3600 * topics.SECOND / span) + 1):
            for _, batch in itertools.groupby(messages, lambda message: message[0] // flush):
                writer.write([(time + lap * span, place, data) for time, place, data in batch])
                writer.flush()
        writer.close()
        size = sum(file.stat().st_size for file in path.iterdir()) / 1e6
        figures = subprocess.check_output([sys.executable, "-c", READ, path]).split()
        row(f"{hours} h", size, *map(float, figures))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        choose([cost, learning, reading])
