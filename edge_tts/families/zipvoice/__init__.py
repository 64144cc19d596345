"""ZipVoice: Mandarin and English in a voice that is taken from a short clip."""
