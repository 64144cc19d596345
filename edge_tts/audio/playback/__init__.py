"""The one chain from samples to a sound device or a file."""
