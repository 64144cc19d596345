"""How long synthesis may take before it counts as stuck."""

TOO_SLOW = "Synthesis took far too long. Check the board's load, and run `edgetts doctor`."

_LOADING_S = 90.0  # a voice may have to be read from an SD card first
_LONGEST_SENTENCE_CHARS = 400
_SPOKEN_S_PER_CHAR = 0.3  # Mandarin, and digits in any language
_SLACK = 3


def synthesis_limit_s(characters: int, speed: float, real_time_factor: float) -> float:
    """The longest wait for a text's next audio."""
    spoken_s = min(characters, _LONGEST_SENTENCE_CHARS) * _SPOKEN_S_PER_CHAR / speed
    return _LOADING_S + _SLACK * real_time_factor * spoken_s


def step_limit_s(real_time_factor: float) -> float:
    """The longest that one step of synthesis may last, whoever's it is."""
    return synthesis_limit_s(_LONGEST_SENTENCE_CHARS, 1.0, real_time_factor)
