"""A Wyoming text-to-speech server, which is how Home Assistant asks for speech."""
