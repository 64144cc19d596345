"""Measurements of speed, memory and quality. `script/bench` lists and runs them."""
