// A few quiet tones, made on the spot.

import { isOn } from "./settings.js";

const TONES = { action: [330], turn: [440, 587], success: [523, 659, 784], failure: [294, 220] };
const LOUDNESS = 0.04, SECONDS = 0.09;
let context = null;

/** @param {keyof typeof TONES} name */
export function sound(name) {
  // A browser plays nothing before the person has touched the page.
  if (!isOn("sounds") || !navigator.userActivation?.hasBeenActive) return;
  context ??= new AudioContext();
  TONES[name].forEach((frequency, i) => {
    const tone = new OscillatorNode(context, { frequency }), gain = new GainNode(context), at = context.currentTime + i * SECONDS;
    gain.gain.setValueAtTime(LOUDNESS, at).exponentialRampToValueAtTime(LOUDNESS / 50, at + 2 * SECONDS);
    tone.connect(gain).connect(context.destination);
    tone.start(at);
    tone.stop(at + 2 * SECONDS);
  });
}
