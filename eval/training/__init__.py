"""Fit a judge or a painting agent, and write its folder."""
