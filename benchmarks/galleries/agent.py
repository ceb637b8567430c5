"""Paint the picture of docs/ddpg.md from one of scikit-image's photographs."""

from skimage import data

from benchmarks.galleries.media import painted, save

if __name__ == "__main__":
    choices = ({}, {"planner": "ddpg", "refine": False}, {"planner": "ddpg"})
    save("planners", [painted(data.astronaut(), strokes=200, **choice) for choice in choices])
