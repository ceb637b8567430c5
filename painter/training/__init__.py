"""The fitting of the painter's shipped models. `python -m artjudge.painter.training` runs it."""
