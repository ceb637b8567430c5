"""Paint the picture of docs/ddpg.md from one of scikit-image's photographs."""

from paint_gallery import painted, save
from skimage import data

if __name__ == "__main__":
    choices = ({}, {"planner": "ddpg", "refine": False}, {"planner": "ddpg"})
    save("planners", [painted(data.astronaut(), strokes=200, **each) for each in choices])
