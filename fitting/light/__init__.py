"""Trains Kokoro's light variant: see docs/light.md."""
