// Waiting, and giving up on it.

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// Aborts with `reason` unless it is renewed in time.
export class Deadline extends AbortController {
  #timer;

  constructor(ms, reason) {
    super();
    this.renew = () => {
      this.lift();
      this.#timer = setTimeout(() => this.abort(reason), ms);
    };
    this.renew();
  }

  lift() {
    clearTimeout(this.#timer);
  }
}
