// Rebuilds a target at any moment from the whole picture before it and the changes since.
"use strict";

const recording = JSON.parse(document.getElementById("recording").textContent);
const { events, targets, pool } = recording;
const COLOUR = 0, ALPHA = 1;
const KEPT_PIXELS = 32e6;

// Each target's changes in order, with the number of their call
const changesOf = targets.map(() => []);
events.forEach((event, index) => {
  for (const change of event.changes ?? []) changesOf[change.target].push(Object.assign(change, { index }));
});

const decoded = new Map();
let decodedPixels = 0;

function picture(number) {
  if (decodedPixels > KEPT_PIXELS) {
    decoded.clear();
    decodedPixels = 0;
  }
  if (!decoded.has(number)) {
    decoded.set(number, new Promise((resolve, reject) => {
      const image = new Image();
      image.onload = () => {
        decodedPixels += image.width * image.height;
        resolve(image);
      };
      image.onerror = reject;
      image.src = pool[number];
    }));
  }
  return decoded.get(number);
}

// The pictures that make up a target after a call, as [pictures, x, y], and whether their colours are exact
function recipe(target, index) {
  const event = events[index];
  if (event?.final && event.targets[0] === target) return { parts: [[event.final, 0, 0]], exact: true };
  const changes = changesOf[target].filter(change => change.index <= index);
  const whole = changes.findLastIndex(change => change.whole), since = changes.slice(whole + 1);
  const start = whole < 0 ? targets[target].start : changes[whole].whole;
  return {
    parts: [[start, 0, 0], ...since.map(change => [change.patch, change.box[0], change.box[1]])],
    exact: !since.some(change => change.rough),
  };
}

function loaded(parts, layer) {
  return Promise.all(parts.map(async ([pictures, x, y]) => [await picture(pictures[layer]), x, y]));
}

const sampler = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

// A pixel's channels, or null where the pictures leave it as it was
async function pixelOf(pictures, x, y) {
  const channels = [];
  for (const image of await Promise.all(pictures.map(picture))) {
    sampler.clearRect(0, 0, 1, 1);
    sampler.drawImage(image, x, y, 1, 1, 0, 0, 1, 1);
    const [red, green, blue, mask] = sampler.getImageData(0, 0, 1, 1).data;
    if (!mask) return null;
    channels.push(...(channels.length ? [red] : [red, green, blue]));
  }
  return channels;
}

// Yields [change, channels] for each change to a pixel, a batch at a time
async function* pixelHistory(target, x, y) {
  const near = changesOf[target].filter(({ box: [left, top, width, height] }) =>
    x >= left && x < left + width && y >= top && y < top + height);
  for (let first = 0; first < near.length; first += 64) {
    const steps = await Promise.all(near.slice(first, first + 64).map(async change =>
      [change, await pixelOf(change.patch, x - change.box[0], y - change.box[1])]));
    yield steps.filter(([, channels]) => channels);
  }
}
