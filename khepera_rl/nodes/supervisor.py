"""Starts a graph's processes and sees them end, on machines that have no `ros2 launch`."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from typing import Any

from khepera_rl.interrupts import Interrupts
from khepera_rl.nodes.graph import PARAMETERS, Graph

_GRACE_SECONDS = {"policy": 5.0}
"""The policy may be saving. The others have nothing to lose."""


@dataclass(frozen=True)
class Outcome:
    summary: dict[str, Any]
    """The policy's, if it lived to give one."""
    status: int
    """Not 0 if a node failed. Either it has said why, or `death` does."""
    death: str | None


def supervise(graph: Graph) -> Outcome:
    nodes: dict[str, subprocess.Popen[bytes]] = {}
    with Interrupts(impatient=False) as interrupts, tempfile.TemporaryFile() as output:
        try:
            for role in PARAMETERS:
                nodes[role] = subprocess.Popen(
                    [
                        sys.executable,
                        "-m",
                        "khepera_rl.nodes.main",
                        role,
                        "--ros-args",
                        *graph.ros_arguments(role),
                    ],
                    stdin=subprocess.DEVNULL,
                    stdout=output if role == "policy" else sys.stderr,
                    env=os.environ | graph.environment,
                )
            while not interrupts.caught and all(node.poll() is None for node in nodes.values()):
                time.sleep(0.05)
        finally:
            first = [role for role, node in nodes.items() if node.poll() is not None]
            _stop(nodes)
        output.seek(0)
        summaries = [line for line in output if line.startswith(b"{")]
    summary = json.loads(summaries[-1]) if summaries else {}
    statuses = {role: node.returncode for role, node in nodes.items()}
    if explained := [status for status in statuses.values() if status in (1, 2)]:
        return Outcome(summary, max(explained), None)
    if interrupts.caught or summary.get("finished"):
        return Outcome(summary, 0, None)
    role = max(first, key=lambda role: abs(statuses[role]))
    status = statuses[role]
    how = (
        f"died ({signal.strsignal(-status)})"
        if status < 0
        else "crashed"
        if status
        else "was stopped"
    )
    return Outcome(summary, 1, f"the {role} node {how}")


def _stop(nodes: dict[str, subprocess.Popen[bytes]]) -> None:
    for node in nodes.values():
        node.terminate()
        node.send_signal(signal.SIGCONT)
    began = time.monotonic()
    for role, node in nodes.items():
        try:
            node.wait(max(began + _GRACE_SECONDS.get(role, 2.0) - time.monotonic(), 0))
        except subprocess.TimeoutExpired:
            node.kill()
            node.wait()
