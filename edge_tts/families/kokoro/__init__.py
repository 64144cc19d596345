"""Kokoro: English, Mandarin and both in one sentence."""
