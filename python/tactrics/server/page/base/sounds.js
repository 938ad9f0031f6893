// A few quiet tones, made on the spot.

import { isOn } from "./settings.js";

const TONES = { action: [330], turn: [440, 587], success: [523, 659, 784], failure: [294, 220] };
const LOUDNESS = 0.04, SECONDS = 0.09;
let context = null;

// A browser plays nothing before the person has touched the page. On iOS the sound must be started
// within that touch, and again after every interruption.
for (const gesture of ["click", "touchend", "keydown"]) {
  addEventListener(gesture, () => {
    if (!isOn("sounds")) return;
    context ??= new AudioContext();
    if (context.state !== "running") context.resume().catch(() => {});
  }, { capture: true });
}

/** @param {keyof typeof TONES} name */
export function sound(name) {
  if (!isOn("sounds") || !context) return;
  TONES[name].forEach((frequency, i) => {
    const tone = new OscillatorNode(context, { frequency }),
      gain = new GainNode(context),
      at = context.currentTime + i * SECONDS;
    gain.gain.setValueAtTime(LOUDNESS, at).exponentialRampToValueAtTime(
      LOUDNESS / 50,
      at + 2 * SECONDS,
    );
    tone.connect(gain).connect(context.destination);
    tone.start(at);
    tone.stop(at + 2 * SECONDS);
  });
}
