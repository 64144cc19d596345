"""Starts and stops everything, and watches its health."""
