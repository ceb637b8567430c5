"""The learned planner: model-based DDPG through a neural renderer (Huang et al., 2019)."""
