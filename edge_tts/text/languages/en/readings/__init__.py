"""The English words that espeak would get wrong, and their sounds."""
