// Rebuilds a surface's exact values at any moment, from the whole picture before it and the patches since.
"use strict";

const recording = JSON.parse(document.getElementById("recording").textContent);
const { events, targets, pool } = recording;
const KEPT_BYTES = 192e6;

// Each target's changes in order, with the number of their call
const changesOf = targets.map(() => []);
events.forEach((event, index) => {
  for (const change of event.changes ?? []) changesOf[change.target].push(Object.assign(change, { index }));
});

function fromBase64(text) {
  const letters = atob(text), bytes = new Uint8Array(letters.length);
  for (let at = 0; at < letters.length; at++) bytes[at] = letters.charCodeAt(at);
  return bytes;
}

// The reverse of Pool.add_patch
async function decode([channels, isFloat, text]) {
  const inflating = new Response(fromBase64(text)).body.pipeThrough(new DecompressionStream("deflate"));
  const planes = new Uint8Array(await new Response(inflating).arrayBuffer());
  for (let at = 1; at < planes.length; at++) planes[at] += planes[at - 1];
  const size = channels * (isFloat ? 4 : 1), count = planes.length / (size + 1), bytes = new Uint8Array(count * size);
  for (let plane = 0; plane < size; plane++) {
    for (let at = 0; at < count; at++) bytes[at * size + plane] = planes[(plane + 1) * count + at];
  }
  decodedBytes += planes.length;
  return { mask: planes.slice(0, count), values: isFloat ? new Float32Array(bytes.buffer) : bytes };
}

const decoded = new Map();
let decodedBytes = 0;

function patch(number) {
  if (decodedBytes > KEPT_BYTES) {
    decoded.clear();
    decodedBytes = 0;
  }
  if (!decoded.has(number)) decoded.set(number, decode(pool[number]));
  return decoded.get(number);
}

// Calls visit(pixel of the target, pixel of the patch) for each pixel that a change wrote.
function forEachWritten({ target, box: [left, top, width, height] }, mask, visit) {
  const stride = targets[target].width;
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++) if (mask[at]) visit((top + y) * stride + left + x, at);
  }
}

// A target's values after a call, and whether they are exact
async function contents(target, index) {
  const event = events[index], { channels, start } = targets[target];
  if (event?.final !== undefined && event.targets[0] === target) return { values: (await patch(event.final)).values, exact: true };
  const changes = changesOf[target].filter(change => change.index <= index);
  const whole = changes.findLastIndex(change => "whole" in change), since = changes.slice(whole + 1);
  const [base, ...patches] = await Promise.all([whole < 0 ? start : changes[whole].whole, ...since.map(change => change.patch)].map(patch));
  const values = base.values.slice();
  patches.forEach((each, n) => forEachWritten(since[n], each.mask, (to, from) => {
    for (let channel = 0; channel < channels; channel++) values[to * channels + channel] = each.values[from * channels + channel];
  }));
  return { values, exact: !since.some(change => change.rough) };
}

const pixelOf = (values, channels, at) => [...values.subarray(at * channels, (at + 1) * channels)];

// Yields [change, channels, whether they are as before] for each write to a pixel, a batch at a time
async function* pixelHistory(target, x, y) {
  const { channels, start, width: stride } = targets[target];
  const near = changesOf[target].filter(({ box: [left, top, width, height] }) =>
    x >= left && x < left + width && y >= top && y < top + height);
  let last = pixelOf((await patch(start)).values, channels, y * stride + x);
  for (let first = 0; first < near.length; first += 64) {
    const batch = near.slice(first, first + 64), patches = await Promise.all(batch.map(change => patch(change.patch)));
    yield batch.flatMap((change, n) => {
      const [left, top, width] = change.box, at = (y - top) * width + x - left, before = last;
      if (!patches[n].mask[at]) return [];
      last = pixelOf(patches[n].values, channels, at);
      return [[change, last, last.every((value, channel) => Object.is(value, before[channel]))]];
    });
  }
}
