"""The learned planner: model-based DDPG through a neural renderer."""
