from pathlib import Path

import pytest


@pytest.mark.parametrize("world", ["tmaze", "complex-maze"])
def test_the_built_in_worlds_need_memory(cli, world):
    result = cli("world", "check", world, "--json")
    assert result.status == 0
    assert result.json["needs_memory"]
    assert 0.45 < result.json["memoryless_success"] <= 0.6


def test_the_search_finds_a_policy_where_there_is_one(cli):
    Path("plain.yaml").write_text("map: |\n  ##a#b##\n  A.....B\n  ###.###\n  ###S###\n")
    result = cli("world", "check", "plain.yaml", "--json").json
    assert result["memoryless_success"] > 0.95
    assert not result["needs_memory"]


def test_an_impossible_world_exits_1_and_an_unreadable_one_2(cli):
    Path("cut.yaml").write_text("map: A#S.B")
    result = cli("world", "check", "cut.yaml")
    assert result.status == 1
    assert "goal A" in result.out
    for setting, problem in (
        ("task.lamps=false", "no lamp tells"),
        ("task.time_limit=5", "too short"),
    ):
        result = cli("world", "check", "tmaze", "--set", setting)
        assert (result.status, problem in result.out) == (1, True)
    assert cli("world", "check", "absent.yaml").status == 2
