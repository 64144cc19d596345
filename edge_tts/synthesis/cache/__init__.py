"""The phrase cache: in memory, on disk, and the lists that fill it."""
