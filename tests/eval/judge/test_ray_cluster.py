"""No Ray is started here: `ray.init` is replaced."""

from unittest.mock import Mock

import pytest

from artjudge.eval.judge.ray_cluster import cluster
from artjudge.imaging.support.errors import ArtjudgeError


@pytest.fixture
def ray(monkeypatch):
    ray = pytest.importorskip("ray")
    for name in ("init", "shutdown", "is_initialized"):
        monkeypatch.setattr(ray, name, Mock(return_value=False))
    return ray


@pytest.mark.parametrize(
    "name",
    [
        "node.Node.start_api_server",
        "ray_constants.ENABLE_RAY_CLUSTER",
        "ray_constants.ENABLE_RAY_CLUSTERS_ENV_VAR",
    ],
)
def test_nothing_starts_if_a_private_name_is_gone(ray, monkeypatch, name):
    monkeypatch.delattr(f"ray._private.{name}")
    with pytest.raises(ArtjudgeError, match="cannot be kept to this machine"), cluster("local"):
        pass
    ray.init.assert_not_called()


@pytest.mark.parametrize("name", ["node.Node.start_head_processes", "services.get_node_ip_address"])
def test_nor_if_ray_has_stopped_reading_one(ray, monkeypatch, name):
    monkeypatch.setattr(f"ray._private.{name}", lambda *_: None)
    with pytest.raises(ArtjudgeError, match="cannot be kept to this machine"), cluster("local"):
        pass
    ray.init.assert_not_called()


def test_the_patches_hold_while_ray_starts(ray):
    def init(*_, **__):
        assert isinstance(ray._private.node.Node.start_api_server, Mock)
        assert ray._private.ray_constants.ENABLE_RAY_CLUSTER is False

    ray.init.side_effect = init
    with cluster("local"):
        ray.init.assert_called_once()
