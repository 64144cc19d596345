"""Cuts a Piper voice into graphs that stream. `plan` and `rendering` also serve the engine."""
