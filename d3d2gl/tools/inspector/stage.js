// The middle pane: the picture, its range, and a pixel's history.

const canvas = byId("picture"), context = canvas.getContext("2d", { willReadFrequently: true });
const NAN_COLOUR = [255, 0, 255], INFINITY_COLOUR = [0, 255, 255], WRITTEN_COLOUR = [255, 48, 208];
const chosenRanges = new Map(); // The values that are black and white, for the targets where the user has said
let pixel = null, shown = null;
let paintings = 0, searches = 0; // A job that finds a later one started gives up.

// The range of the finite values. A depth buffer or a shadow map is cleared to 0 or 1, and what is drawn in it lies
// close together, so those two are left out, and white is kept for the background.
function fittedRange({ plane, channels }, values, first, count) {
  let low = Infinity, high = -Infinity;
  for (let at = first; at < values.length; at += channels) {
    for (let channel = 0; channel < count; channel++) {
      const value = values[at + channel];
      if (!Number.isFinite(value) || (channels === 1 && plane !== "stencil" && (value === 0 || value === 1))) continue;
      low = Math.min(low, value);
      high = Math.max(high, value);
    }
  }
  if (plane === "stencil") return [0, Math.max(high, 1)];
  if (!(low < high)) return [Math.min(low, 0), Math.max(high, 1)];
  return channels === 1 && high < 1 ? [low, Math.min(1, high + (high - low) / 8)] : [low, high];
}

// Which of a pixel's channels the view shows, as the first and a count
function shownChannels({ channels }) {
  return channels === 1 ? [0, 1] : byId("view").value === "alpha" ? [3, 1] : [0, 3];
}

function rangeOf(number, values) {
  const description = targets[number];
  if (description.plane === "colour" && !description.floats) return [0, 255];
  const chosenRange = chosenRanges.get(number) ?? (description.channels > 1 ? [0, 1] : "fit");
  return chosenRange === "fit" ? fittedRange(description, values, ...shownChannels(description)) : chosenRange;
}

// The picture, and how many of its pixels are NaN and infinite
function toImage(description, values, [low, high]) {
  const { width, height, channels, floats } = description, [first, count] = shownChannels(description);
  const image = new ImageData(width, height), rgba = image.data, scale = 255 / (high - low || 1e-30);
  let nans = 0, infinities = 0;
  for (let at = 0, from = first; at < rgba.length; at += 4, from += channels) {
    let sum = 0, isNan = false;
    for (let channel = 0; channel < 3; channel++) {
      const value = values[from + (count > 1 ? channel : 0)];
      rgba[at + channel] = (value - low) * scale;
      sum += value;
      isNan ||= value !== value;
    }
    rgba[at + 3] = 255;
    if (floats && !Number.isFinite(sum)) {
      rgba.set(isNan ? NAN_COLOUR : INFINITY_COLOUR, at);
      isNan ? nans++ : infinities++;
    }
  }
  return { image, nans, infinities };
}

function highlight(rgba, change, mask) {
  const original = rgba.slice();
  for (let at = 0; at < rgba.length; at++) if (at % 4 < 3) rgba[at] /= 3;
  if (change) forEachWritten(change, mask, at => WRITTEN_COLOUR.forEach((value, n) => rgba[4 * at + n] = (original[4 * at + n] + value) / 2));
}

function showRange({ plane, floats }, range, nans, infinities) {
  byId("range").hidden = plane === "colour" && !floats;
  ["low", "high"].forEach((id, n) => byId(id) === document.activeElement || (byId(id).value = floatText(range[n])));
  byId("legend").replaceChildren(
    ...(nans ? [swatch(NAN_COLOUR), `${nans.toLocaleString("en")} NaN`] : []),
    ...(infinities ? [swatch(INFINITY_COLOUR), `${infinities.toLocaleString("en")} infinite`] : []));
}

function setRange(range) {
  if (range === "fit" || range.every(Number.isFinite)) chosenRanges.set(target, range);
  paint();
}

function position(node, box) {
  node.hidden = !box;
  if (!box) return;
  const { width, height } = targets[target], sides = [width, height, width, height];
  ["left", "top", "width", "height"].forEach((name, n) => node.style[name] = `${100 * box[n] / sides[n]}%`);
}

// A depth surface and its render target share their marked pixel.
const markedPixel = () => pixel && ["width", "height"].every(side => targets[pixel.target][side] === targets[target][side]) && pixel;

function fit() {
  const stage = byId("stage"), fitting = Math.min((stage.offsetWidth - 16) / canvas.width, (stage.offsetHeight - 16) / canvas.height);
  const scale = Number(byId("zoom").value) || (fitting >= 2 ? Math.floor(fitting) : fitting);
  Object.assign(byId("frame").style, { width: `${canvas.width * scale}px`, height: `${canvas.height * scale}px` });
  canvas.classList.toggle("enlarged", scale >= 2);
  return scale;
}

// Keeps the marked pixel in the middle, or else whatever is there.
function zoom() {
  const stage = byId("stage"), { left, top } = stage.getBoundingClientRect(), marked = markedPixel();
  const [x, y] = marked ? [marked.x, marked.y] : pixelAt({ clientX: left + stage.clientWidth / 2, clientY: top + stage.clientHeight / 2 });
  const scale = fit();
  stage.scrollTo((x + 0.5) * scale - stage.clientWidth / 2, (y + 0.5) * scale - stage.clientHeight / 2);
}

async function paint() {
  if (!targets.length) return;
  const ticket = ++paintings, number = target, view = byId("view").value, description = targets[number];
  const change = events[chosen].changes?.find(each => each.target === number);
  delete canvas.dataset.call;
  const { values, exact } = await contents(number, view === "before" ? chosen - 1 : chosen);
  const written = view === "changed" && change && await patch(change.patch);
  if (ticket !== paintings) return;
  const range = rangeOf(number, values), { image, nans, infinities } = toImage(description, values, range);
  if (view === "changed") highlight(image.data, change, written?.mask);
  shown = { description, values, range };
  Object.assign(canvas, { width: image.width, height: image.height });
  context.putImageData(image, 0, 0);
  showRange(description, range, nans, infinities);
  fit();
  position(byId("box"), change?.box);
  position(byId("marker"), markedPixel() && [pixel.x, pixel.y, 1, 1]);
  byId("readout").textContent = exact ? "" : "Approximate colours";
  showOutline();
  saveAddress();
  canvas.dataset.call = chosen + 1;
}

function valueText({ floats }, channels) {
  if (floats || channels.length === 1) return channels.map(value => floatText(value)).join(", ");
  const [red, green, blue, alpha] = channels;
  return `0x${[alpha, red, green, blue].map(value => value.toString(16).padStart(2, "0")).join("").toUpperCase()}`;
}

function valueSwatch({ floats, plane }, channels) {
  const [red, green = red, blue = red] = channels.map(value => floats || plane === "stencil" ? 255 * value : value);
  return swatch([red, green, blue].some(Number.isNaN) ? NAN_COLOUR : [red, green, blue].map(value => Math.max(0, Math.min(255, value))));
}

function historyRow(index, className, ...cells) {
  const row = element("button", { className: `${className}${index === chosen ? " chosen" : ""}`, onclick: () => select(index, pixel.target) },
    element("span", "number", index + 1), ...cells, element("span", "name", events[index].name), element("span", "faint", sourceText(events[index])));
  row.dataset.index = index;
  return row;
}

function writeRow([{ index, target: number, rough }, channels, isSame]) {
  return historyRow(index, "step", valueSwatch(targets[number], channels),
    element("span", "colour", `${rough ? "≈" : ""}${valueText(targets[number], channels)}`), isSame && element("span", "same", "(as before)"));
}

// The draws that --pixel found to cover a pixel and not to write it
function rejectedRows(number, x, y) {
  return events.flatMap((event, index) => {
    const found = event.targets.includes(number) && examinedAt(event, { x, y });
    return found?.rejection ? [historyRow(index, "step rejected", element("span", "flag", found.rejection))] : [];
  });
}

async function showHistory(x, y) {
  const ticket = ++searches, number = target, name = `Pixel (${x}, ${y}) of ${targets[number].name}`, found = [];
  pixel = { target: number, x, y };
  position(byId("marker"), [x, y, 1, 1]);
  byId("history-title").textContent = `${name}: searching…`;
  byId("history-rows").replaceChildren();
  for await (const steps of pixelHistory(number, x, y)) {
    if (ticket !== searches) return;
    found.push(...steps.map(writeRow));
  }
  if (ticket !== searches) return;
  const isExamined = recording.pixels.some(each => each[0] === x && each[1] === y);
  filled(byId("history-rows"), [...found, ...rejectedRows(number, x, y)].sort((a, b) => a.dataset.index - b.dataset.index));
  const hint = "For the draws that fail a test here, and the shaders' values, inspect again with ";
  if (!isExamined) byId("history-rows").append(element("p", "faint", hint, element("code", "", `--pixel ${x},${y}`)));
  byId("history-title").textContent = `${name} was written by ${counted(found.length, "call")}`;
}

function markPixel(x, y) {
  showHistory(x, y);
  showDetails();
  showOutline();
  saveAddress();
}

function pixelAt({ clientX, clientY }) {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  const within = (fraction, side) => Math.max(0, Math.min(side - 1, Math.floor(fraction * side)));
  return [within((clientX - left) / width, canvas.width), within((clientY - top) / height, canvas.height)];
}

function showReadout(event) {
  if (!shown) return;
  const [x, y] = pixelAt(event), { description, values } = shown;
  byId("readout").textContent = `(${x}, ${y}) ${valueText(description, pixelOf(values, description.channels, y * description.width + x))}`;
}
