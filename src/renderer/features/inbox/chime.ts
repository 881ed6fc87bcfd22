const NOTES_HZ = [660, 880];
const [STEP_S, FADE_S] = [0.11, 0.45];

/** Two soft notes. The audio device is let go afterwards, so that an idle app stays idle. */
export function chime(): void {
  const audio = new AudioContext();
  for (const [index, frequency] of NOTES_HZ.entries()) {
    const at = audio.currentTime + index * STEP_S;
    const [tone, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio, { gain: 0 })];
    volume.gain.setValueAtTime(0, at).linearRampToValueAtTime(0.15, at + 0.01);
    volume.gain.exponentialRampToValueAtTime(0.001, at + FADE_S);
    tone.connect(volume).connect(audio.destination);
    tone.start(at);
    tone.stop(at + FADE_S);
    if (index === NOTES_HZ.length - 1) tone.onended = () => void audio.close();
  }
}
