"""How an utterance is divided into windows: a small one to be heard soon, then larger, cheaper ones."""

from collections.abc import Iterator

from edge_tts.profile.types import Profile

_SAFETY = 1.5  # a window may take this much longer than the profile expects without causing a gap
_CANNOT_COVER = 1 / _SAFETY


def window_spans(frames: int, first: int, profile: Profile) -> Iterator[tuple[int, int]]:
    """Consecutive (start, end) spans over `frames`, growing from `first` to `profile.window_frames`.

    Each is made in less time than the audio in hand takes to play. On a board too slow for that, the player
    holds audio back anyway, so they double to reach the cheapest size soon.
    """
    largest = max(1, profile.window_frames)
    smallest = size = max(1, min(first, largest))
    cost = max(profile.real_time_factor, 0.01) * _SAFETY  # frames played while one is made
    start = 0
    in_hand = 0.0
    while start < frames:
        end = min(start + size, frames)
        if frames - end < smallest // 2 and frames - start <= largest:
            end = frames  # a sliver is not worth a run of its own
        yield start, end
        in_hand += size - (size * cost if start else 0)
        affordable = 2 * size if profile.real_time_factor >= _CANNOT_COVER else int(in_hand / cost)
        start, size = end, max(smallest, min(affordable, largest))
