"""Builds Kokoro's graphs from the published file."""
