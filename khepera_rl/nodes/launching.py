"""The graph as a launch description. Its arguments are the options of `khepera-rl run`."""

import shlex
from typing import Any

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch_ros.actions import Node

from khepera_rl.experiments.config import given, user_layers
from khepera_rl.nodes.graph import PARAMETERS, Graph
from khepera_rl.nodes.options import GraphOptions
from khepera_rl.settings import Settings


class _Arguments(Settings):
    world: str
    """A built-in world, or a world file."""
    seed: int | None = None
    """The seed of the run."""
    learner: str | None = None
    """The learner."""
    robot: str | None = None
    """The robot model."""
    max_steps: int | None = None
    """Give up after this many decisions."""
    config: str | None = None
    """A file of settings."""
    set: str = ""
    """Settings as section.key=value, with spaces between them."""
    namespace: str = "/"
    """The ROS namespace of the graph."""
    network: bool = False
    """Let other machines see the graph."""


_running: list[Graph] = []
"""A graph holds its claim on the namespace for as long as it is referred to."""


def describe(world: str) -> LaunchDescription:
    arguments = [
        DeclareLaunchArgument(
            name, default_value="" if value is None else str(value), description=meaning
        )
        for group in (_Arguments(world=world), GraphOptions())
        for name, value, meaning in group.documented()
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=_nodes)])


def _nodes(context: Any) -> list[Node]:
    def values(group: type[Settings]) -> dict[str, str]:
        texts = {name: context.launch_configurations[name] for name in group.model_fields}
        return {name: text for name, text in texts.items() if text}

    arguments = _Arguments.parse(values(_Arguments))
    chosen = given(
        task=arguments.world,
        seed=arguments.seed,
        learner=arguments.learner,
        robot=arguments.robot,
        training__max_steps=arguments.max_steps,
    )
    layers = [*user_layers(arguments.config, shlex.split(arguments.set)), chosen]
    options = GraphOptions.parse(values(GraphOptions))
    graph = Graph.prepare(options, layers, arguments.namespace, arguments.network)
    _running.append(graph)
    return [
        Node(
            package="khepera_rl",
            executable=role,
            ros_arguments=graph.ros_arguments(role),
            additional_env=graph.environment,
            output="screen",
            on_exit=Shutdown(reason=f"the {role} node ended"),
            sigterm_timeout="3",
            sigkill_timeout="2",
        )
        for role in PARAMETERS
    ]
