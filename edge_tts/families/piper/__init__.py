"""Piper (VITS) voices."""
