// Plays pieces of 16-bit sound back to back.

import { HoldBack } from "./holdback.js";
import { pause } from "./timing.js";

export const SAMPLE_RATE = 24000; // of the stream that it is given

const LEAD_S = 0.06;
const REFILL_S = 0.4; // after running dry inside a clause, one longer gap is better than many short ones
const AHEAD_S = 20;

export class Player {
  // At the stream's own rate: pieces that are resampled one by one click where they join.
  #context = new AudioContext({ sampleRate: SAMPLE_RATE });
  #next = 0; // the frame at which the next piece starts
  #holdBack;

  // Make it during a click: phones start no sound otherwise.
  constructor(signal, throttled) {
    this.#holdBack = new HoldBack(throttled);
    if (navigator.audioSession) navigator.audioSession.type = "playback"; // despite an iPhone's silent switch
    this.#context.resume();
    signal.addEventListener("abort", () => this.#context.close());
  }

  get hasBegun() {
    return this.#next > 0;
  }

  // `pace` is the piece's event.
  add(bytes, pace) {
    const lead = this.#holdBack.flowing ? REFILL_S : LEAD_S;
    const piece = { bytes, seconds: bytes.length / 2 / SAMPLE_RATE };
    for (const each of this.#holdBack.offer(piece, pace, Math.max(this.#secondsLeft(), 0))) this.#play(each, lead);
  }

  async roomForMore() {
    await this.#until(AHEAD_S);
  }

  async finish() {
    for (const each of this.#holdBack.release()) this.#play(each, LEAD_S);
    await this.#until(-LEAD_S - (this.#context.outputLatency ?? 0));
  }

  #play({ bytes }, lead) {
    const samples = Float32Array.from(new Int16Array(bytes.buffer), (sample) => sample / 32768);
    const buffer = this.#context.createBuffer(1, samples.length, SAMPLE_RATE);
    buffer.copyToChannel(samples, 0);
    if (this.#secondsLeft() <= 0) {
      this.#next = Math.ceil((this.#context.currentTime + lead) * SAMPLE_RATE);
    }
    const source = new AudioBufferSourceNode(this.#context, { buffer });
    source.connect(this.#context.destination);
    source.start(this.#next / SAMPLE_RATE);
    this.#next += samples.length;
  }

  #secondsLeft() {
    return this.#next / SAMPLE_RATE - this.#context.currentTime;
  }

  async #until(secondsLeft) {
    while (this.#context.state !== "closed" && this.#secondsLeft() > secondsLeft) await pause(50);
  }
}
