"""Kokoro with a small trained head in place of the generator."""
