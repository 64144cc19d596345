"""Builds the graphs of the light variant."""
