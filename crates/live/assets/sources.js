// Sends the microphone, or a file as it plays, to the server. Audio is kept while the connection is down.

import { notice } from "./captions.js";

const SECONDS_A_MESSAGE = 0.05;

/**
 * Gives the function that stops it.
 * @param {(rate: number) => WebSocket} connect @param {File | null} file @param {() => void} onEnd
 */
export async function send(connect, file, onEnd) {
  if (!isSecureContext) throw new Error("A browser gives audio only to a page on localhost or HTTPS.");
  const microphone = file ? null : await navigator.mediaDevices.getUserMedia({ audio: { noiseSuppression: false } });
  const [context, player] = [new AudioContext(), new Audio(file ? URL.createObjectURL(file) : undefined)];
  await context.audioWorklet.addModule("/tap.js");
  const tap = new AudioWorkletNode(context, "tap", { channelCount: 1, channelCountMode: "explicit", numberOfOutputs: 0 });
  const source = microphone ? context.createMediaStreamSource(microphone) : context.createMediaElementSource(player);
  source.connect(tap);
  if (file) source.connect(context.destination);

  /** @type {Int16Array<ArrayBuffer>[]} */
  const waiting = [];
  /** @type {number[]} */
  let samples = [];
  /** @type {WebSocket} */
  let socket;
  let isStopped = false;

  function flush() {
    waiting.push(Int16Array.from(samples));
    samples = [];
    if (socket.readyState !== WebSocket.OPEN) return;
    for (const piece of waiting.splice(0)) socket.send(piece);
    if (isStopped) socket.send(JSON.stringify({ type: "end" }));
  }

  function stop() {
    if (isStopped) return;
    isStopped = true;
    player.pause();
    microphone?.getTracks().forEach((track) => track.stop());
    tap.port.onmessage = null;
    context.close();
    flush();
  }

  function open() {
    socket = connect(context.sampleRate);
    socket.onopen = () => {
      notice("");
      flush();
    };
    socket.onmessage = ({ data }) => {
      socket.onclose = null;
      const { error } = JSON.parse(data);
      if (error) notice(error.message);
      stop();
      onEnd();
    };
    socket.onclose = () => {
      notice("The server is not taking the audio, or another page is sending. It is kept here, and will be sent.");
      setTimeout(open, 1000);
    };
  }

  open();
  tap.port.onmessage = ({ data }) => {
    for (const sample of data) samples.push(Math.max(-1, Math.min(1, sample)) * 32767);
    if (samples.length >= context.sampleRate * SECONDS_A_MESSAGE) flush();
  };
  player.onended = stop;
  microphone?.getTracks().forEach((track) => (track.onended = stop));
  if (file) {
    await player.play().catch(() => {
      stop();
      socket.onopen = flush;
      notice(`This browser cannot play ${file.name}.`);
    });
  }
  return stop;
}
