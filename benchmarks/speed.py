"""Speed and memory, beside the peers. `python benchmarks/speed.py [PART...]`, on an idle machine.

`compiled` needs g++ and Debian's libenki-dev and qtbase5-dev.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import gymnasium
import numpy as np
import psutil
from common import COMMAND, SEEDS, choose, command, row

import khepera_rl

PEERS = Path(__file__).resolve().with_name("peers")


def figure(*line):
    return float(subprocess.check_output(line))


def rate(summary):
    return summary["ticks"] / summary["seconds"]


def seconds(*arguments, **options):
    began = time.perf_counter()
    subprocess.run([*COMMAND, *arguments], capture_output=True, check=False, **options)
    return time.perf_counter() - began


def compiled():
    """ticks a second on one core, with the controller in the loop, and times Enki's"""
    subprocess.run(["g++", "-O2", "-o", "enki", PEERS / "enki.cpp", "-lenki"], check=True)
    row("Enki", enki := np.median([figure("./enki") for _ in range(3)]))
    for world in "tmaze", "complex-maze":
        driven = rate(khepera_rl.evaluate(khepera_rl.train(world), episodes=50_000))
        row(f"evaluate {world}", driven, driven / enki)
        for learner in "online", "replay":
            run = khepera_rl.train(world, learner, max_steps=100_000, keep_going=True)
            row(f"train {world} --learner {learner}", rate(run.summary), rate(run.summary) / enki)
    floor = np.random.default_rng(0).random((99, 99)) < 0.7
    floor[:2, :2] = True
    rows = ["".join(".#"[not open_] for open_ in line) for line in floor]
    large = {
        "task.map": "\n".join(["A" + rows[0][1:], *rows[1:-1], "S" + "." * 98]),
        "task.time_limit": 600,
    }
    driven = rate(khepera_rl.evaluate(khepera_rl.train("tmaze"), episodes=500, settings=large))
    row("evaluate in a random world of 99 by 99 cells", driven, driven / enki)


def graph():
    """laps a second: median of three, in turn; and the graph's share of each ring's"""
    khepera_rl.train("tmaze", out="driver")
    laps = [
        (
            figure(sys.executable, PEERS / "ring.py", "messages"),
            figure(sys.executable, PEERS / "ring.py", "raw"),
            rate(command("run", "--controller", "driver", "--episodes", 40)),
        )
        for _ in range(3)
    ]
    ring, raw_ring, ours = np.median(laps, axis=0)
    row("the graph", ours)
    row("the empty ring", ring, ours / ring)
    row("the empty ring, passing bytes", raw_ring, ours / raw_ring)
    row("pybullet in one process", rate(command("evaluate", "driver", "--backend", "bullet")))


def commands():
    """seconds for a whole command: with nothing compiled, and then warm"""
    fresh = os.environ | {"NUMBA_CACHE_DIR": str(Path("cache").resolve())}
    for line in "--help", "train tmaze --out cold", "run tmaze --episodes 1", "world check tmaze":
        cold = seconds(*line.split(), env=fresh)
        warm = [seconds(*line.replace("cold", f"warm{n}").split(), env=fresh) for n in range(3)]
        row(line, cold, np.median(warm))


def environments():
    """steps a second through gymnasium.make, with random actions"""
    for backend in "planar", "bullet":
        for level in "events", "ticks", "sensors":
            env = gymnasium.make("khepera_rl/Khepera-v0", level=level, backend=backend)
            actions, steps = [env.action_space.sample() for _ in range(100)], 0
            env.reset(seed=0)
            env.step(actions[0])
            began = time.perf_counter()
            while time.perf_counter() - began < 1:
                for action in actions:
                    steps += 1
                    if any(env.step(action)[2:4]):
                        env.reset()
            row(backend, level, steps / (time.perf_counter() - began))


def memory():
    """the largest process's megabytes after each minute of learning"""
    for line in (
        "train tmaze --keep-going --max-steps 1000000000",
        "run tmaze --set training.keep_going=true",
    ):
        process = psutil.Popen(
            [*COMMAND, *line.split()], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        sizes = []
        for _ in range(4):
            time.sleep(60)
            sizes.append(max(p.memory_info().rss for p in [process, *process.children()]) / 1e6)
        process.terminate()
        process.wait()
        row(line, *sizes)


def live():
    """learning tmaze from nothing through the graph: solved; median and worst of each figure"""
    for learner, seeds in ("replay", SEEDS), ("online", SEEDS[:1]):
        runs = [command("run", "tmaze", "--learner", learner, "--seed", seed) for seed in seeds]
        row(learner, f"{sum(run['solved'] for run in runs)} of {len(runs)}")
        for key in "steps", "robot_minutes", "seconds":
            row(key, np.median([run[key] for run in runs]), max(run[key] for run in runs))


def latency():
    """milliseconds from `sensors` to `cmd_vel`, learning on the emulator: median, 99%, worst"""
    import rclpy
    from geometry_msgs.msg import TwistStamped
    from sensor_msgs.msg import JointState

    khepera_rl.train("tmaze", out="learner")
    robot = subprocess.Popen(
        [*COMMAND, "emulate", "--port", "port", "--person"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
    )
    robot.stdout.readline()
    line = "run --controller learner --learn --port port --episodes 8"
    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    process = subprocess.Popen([*COMMAND, *line.split()], **quiet)
    rclpy.init()
    node, sent = rclpy.create_node("stopwatch"), {"sensors": {}, "cmd_vel": {}}

    def stopwatch(times):
        return lambda data, info: times.update({data[4:12]: info["source_timestamp"]})

    for topic, kind in ("sensors", JointState), ("cmd_vel", TwistStamped):
        node.create_subscription(kind, topic, stopwatch(sent[topic]), 1000, raw=True)
    while process.poll() is None:
        rclpy.spin_once(node, timeout_sec=0.1)
    rclpy.shutdown()
    robot.terminate()
    robot.wait()
    sensed, answered = sent.values()
    delays = [(answered[tick] - sensed[tick]) / 1e6 for tick in sensed.keys() & answered.keys()]
    row(f"{len(delays):,} ticks", *np.percentile(delays, [50, 99, 100]))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        choose([compiled, graph, commands, environments, memory, live, latency])
