"""`MediumScore` leaves no trace in a training loop, even where a library that it calls does."""

import random
from functools import partial

import numpy as np
import torch
from skimage import data

import artjudge
from artjudge.eval.judge.loaded import Judge


def state():
    return (
        random.getstate(),
        np.random.get_state()[1].tolist(),
        np.random.get_state()[2],
        torch.get_rng_state().tolist(),
        torch.get_num_threads(),
        torch.is_autocast_enabled("cpu"),
    )


def test_generators_threads_and_autocast_are_as_the_caller_left_them(request, monkeypatch):
    autocasts = []

    def meddling(method):
        def meddle(*arguments, **options):
            autocasts.append(torch.is_autocast_enabled("cpu"))
            random.random(), np.random.rand(), torch.rand(1)
            torch.set_num_threads(1)
            return method(*arguments, **options)

        return meddle

    for name in ("__init__", "map"):
        monkeypatch.setattr(Judge, name, meddling(getattr(Judge, name)))
    request.addfinalizer(partial(torch.set_num_threads, torch.get_num_threads()))
    torch.set_num_threads(3)
    with torch.autocast("cpu"):
        before = state()
        metric = artjudge.MediumScore("photo", judge="fast", realism=False)
        assert state() == before
        metric.update(data.coffee())
        metric.compute()
        assert state() == before
    assert len(autocasts) >= 2
    assert not any(autocasts)
