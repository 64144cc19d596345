// Delays the start of a clause just enough to play it through when synthesis is slower than speech.
// The sums and their constants are those of audio/playback/holdback.py.

const MARGIN = 1.15;
const THROTTLED_MARGIN = 1.6;
const DOUBLING_FROM = 0.75;

export class HoldBack {
  flowing = false; // the clause has begun, so waiting any more would tear it
  #held = [];
  #lastWindow = 0; // of those held
  #margin;

  constructor(throttled) {
    this.#margin = throttled ? THROTTLED_MARGIN : MARGIN;
  }

  // The pieces that may be played now, given the seconds of sound that are ahead of them.
  offer(piece, { clause_remaining_s: remaining, window_s: window, real_time_factor: measured }, buffered) {
    this.#held.push(piece);
    if (remaining > 0 && !this.flowing) {
      if (!window) return []; // the rest of it follows at once
      const factor = measured * this.#margin;
      const growth = window > 1.1 * this.#lastWindow && factor >= DOUBLING_FROM ? 2 : 1;
      this.#lastWindow = window;
      const inHand = this.#held.reduce((sum, { seconds }) => sum + seconds, buffered);
      if (inHand < headStart(window, remaining, growth, factor)) return [];
    }
    this.flowing = remaining > 0;
    return this.release();
  }

  release() {
    this.#lastWindow = 0;
    return this.#held.splice(0);
  }
}

// The sound needed in hand so that each window to come is whole before its turn.
function headStart(latest, remaining, growth, factor) {
  let needed = 0;
  for (let made = 0, window = Math.max(latest, 0.01); remaining - made > 1e-6; made += window) {
    window = Math.min(window * growth, remaining - made);
    needed = Math.max(needed, factor * (made + window) - made);
  }
  return needed;
}
