"""FastAGI: an Asterisk dialplan has text spoken to its caller."""
