"""Train the shipped neural renderer, on one core."""

import torch

from artjudge.painter.ddpg.renderer import NeuralRenderer, fit_renderer
from artjudge.painter.ddpg.stored import RENDERER_FILE, SHIPPED_AGENT, save_network

SECONDS = 150


def main():
    torch.set_num_threads(1)
    torch.manual_seed(0)
    renderer = NeuralRenderer()
    history = {"cpu_seconds": SECONDS, "strokes": fit_renderer(renderer, SECONDS)}
    save_network(SHIPPED_AGENT / RENDERER_FILE, renderer, history)
    print(history)


if __name__ == "__main__":
    main()
