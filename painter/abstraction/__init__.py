"""Abstraction on a dial (Zhao and Zhu 2010): measure how hard a painting is to read, and set it."""
