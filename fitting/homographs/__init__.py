"""Trains the English homograph model: see docs/pronunciation.md."""
