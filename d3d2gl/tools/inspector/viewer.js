// The list of calls, the picture and the pixel history.

const byId = id => document.getElementById(id);
const ROW_HEIGHT = 42;
const canvas = byId("picture"), context = canvas.getContext("2d", { willReadFrequently: true });
let chosen = 0, target = 0, tab = "State", pixel = null, listed = events.map((_, index) => index);
let paintings = 0, searches = 0; // A job that finds a later one started gives up.

// A line that is called from many others is a helper, and its caller says more about a draw.
const callersOf = new Map();
for (const stack of new Set(events.map(event => event.stack))) {
  const [line, caller] = pool[stack];
  callersOf.set(line, (callersOf.get(line) ?? new Set()).add(caller));
}

function sourceText(event) {
  const [line, caller = line] = pool[event.stack], place = pool[callersOf.get(line).size > 2 ? caller : line];
  return place ? `${placeText(place)}  ${place.text}` : "";
}

function callRow(index, position) {
  const event = events[index], pixels = changedPixels(event);
  const switches = index > 0 && event.targets[0] !== events[index - 1].targets[0];
  const result = event.failed ? "failed" : event.name === "Present" ? "" : `${pixels.toLocaleString("en")} px`;
  const row = element("div", { className: `row${event.draw ? "" : " other"}${switches ? " switch" : ""}`, onclick: () => select(index) },
    element("span", "number", index + 1),
    element("span", "name", warningsOf(event).length > 0 && element("span", "flag", "⚠ "), event.name),
    element("span", event.failed ? "flag" : "faint", result),
    element("span", "source", sourceText(event)));
  row.setAttribute("role", "option");
  row.setAttribute("aria-selected", index === chosen);
  row.style.top = `${position * ROW_HEIGHT}px`;
  return row;
}

// Only the rows in view exist.
function showRows() {
  const { scrollTop, clientHeight } = byId("calls"), first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - 8);
  const inView = listed.slice(first, first + Math.ceil(clientHeight / ROW_HEIGHT) + 16);
  byId("rows").style.height = `${listed.length * ROW_HEIGHT}px`;
  byId("rows").replaceChildren(...inView.map((index, offset) => callRow(index, first + offset)));
}

function scrollToChosen() {
  const list = byId("calls"), top = listed.indexOf(chosen) * ROW_HEIGHT;
  if (top >= 0) list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + ROW_HEIGHT - list.clientHeight));
}

function filterRows() {
  const words = byId("filter").value.toLowerCase().split(/\s+/);
  const text = event => [event.name, ...placesOf(event).flatMap(place => [placeText(place), place.text])].join(" ").toLowerCase();
  listed = [...events.keys()].filter(index => words.every(word => text(events[index]).includes(word)));
  byId("calls").scrollTop = 0;
  showRows();
}

function showDetails() {
  const event = events[chosen], offered = Object.keys(TABS).filter(name => TABS[name][1] in event);
  const current = offered.includes(tab) ? tab : "Call";
  byId("call").replaceChildren(...callSummary(chosen));
  byId("tabs").replaceChildren(...offered.map(name => {
    const button = element("button", { id: `tab-${name.toLowerCase()}`, onclick: () => showTab(name) }, name);
    button.setAttribute("role", "tab");
    button.setAttribute("aria-selected", name === current);
    return button;
  }));
  byId("panel").replaceChildren(...TABS[current][0](event, chosen));
}

function showTab(name) {
  tab = name;
  showDetails();
}

function position(node, box) {
  node.hidden = !box;
  if (!box) return;
  const { width, height } = targets[target], sides = [width, height, width, height];
  ["left", "top", "width", "height"].forEach((name, n) => node.style[name] = `${100 * box[n] / sides[n]}%`);
}

function fit() {
  const stage = byId("stage"), fitting = Math.min((stage.offsetWidth - 16) / canvas.width, (stage.offsetHeight - 16) / canvas.height);
  const scale = Number(byId("zoom").value) || (fitting >= 2 ? Math.floor(fitting) : Math.min(fitting, 1));
  Object.assign(byId("frame").style, { width: `${canvas.width * scale}px`, height: `${canvas.height * scale}px` });
  canvas.classList.toggle("enlarged", scale > 1);
}

function highlight(patch, [x, y, width, height]) {
  const tinted = new OffscreenCanvas(width, height).getContext("2d");
  tinted.drawImage(patch, 0, 0);
  tinted.globalCompositeOperation = "source-atop";
  tinted.fillStyle = "#ff30d090";
  tinted.fillRect(0, 0, width, height);
  context.drawImage(tinted.canvas, x, y);
}

async function paint() {
  if (!targets.length) return;
  const ticket = ++paintings, view = byId("view").value, { width, height, start } = targets[target];
  const change = events[chosen].changes?.find(each => each.target === target);
  const { parts, exact } = recipe(target, view === "before" ? chosen - 1 : chosen);
  const isOpaque = view === "alpha" && start.length <= ALPHA;
  delete canvas.dataset.call;
  const images = isOpaque ? [] : await loaded(parts, view === "alpha" ? ALPHA : COLOUR);
  const patch = view === "changed" && change && await picture(change.patch[COLOUR]);
  if (ticket !== paintings) return;
  Object.assign(canvas, { width, height });
  for (const image of images) context.drawImage(...image);
  if (isOpaque || view === "changed") {
    context.fillStyle = isOpaque ? "#fff" : "#000a";
    context.fillRect(0, 0, width, height);
  }
  if (patch) highlight(patch, change.box);
  fit();
  position(byId("box"), change?.box);
  position(byId("marker"), pixel?.target === target && [pixel.x, pixel.y, 1, 1]);
  byId("readout").textContent = exact ? "" : "Approximate colours";
  canvas.dataset.call = chosen + 1;
}

const colourText = ([red, green, blue, alpha = 255]) =>
  `0x${[alpha, red, green, blue].map(value => value.toString(16).padStart(2, "0")).join("").toUpperCase()}`;

function historyRow([{ index, rough }, channels]) {
  const row = element("button", { className: index === chosen ? "step chosen" : "step", onclick: () => select(index, pixel.target) },
    element("span", "number", index + 1), swatch(channels), element("span", "colour", `${rough ? "≈" : ""}${colourText(channels)}`),
    element("span", "", events[index].name), element("span", "faint", sourceText(events[index])));
  row.dataset.index = index;
  return row;
}

async function showHistory(x, y) {
  const ticket = ++searches, name = `Pixel (${x}, ${y}) of ${targets[target].name}`, rows = byId("history-rows");
  pixel = { target, x, y };
  position(byId("marker"), [x, y, 1, 1]);
  byId("history-title").textContent = `${name}: searching…`;
  rows.replaceChildren();
  for await (const steps of pixelHistory(target, x, y)) {
    if (ticket !== searches) return;
    rows.append(...steps.map(historyRow));
  }
  if (ticket === searches) byId("history-title").textContent = `${name} was changed by ${counted(rows.children.length, "call")}`;
}

function pixelAt({ clientX, clientY }) {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  const within = (fraction, side) => Math.max(0, Math.min(side - 1, Math.floor(fraction * side)));
  return [within((clientX - left) / width, canvas.width), within((clientY - top) / height, canvas.height)];
}

function select(index, wantedTarget = target) {
  chosen = index;
  const own = events[index].targets;
  target = own.includes(wantedTarget) ? wantedTarget : own[0] ?? target;
  byId("target").value = target;
  byId("timeline").value = index;
  for (const row of byId("history-rows").children) row.classList.toggle("chosen", Number(row.dataset.index) === index);
  scrollToChosen();
  showRows();
  showDetails();
  return paint();
}

function onKey(event) {
  const step = { ArrowUp: -1, ArrowDown: 1, PageUp: -20, PageDown: 20, Home: -Infinity, End: Infinity }[event.key];
  const isTyping = event.target === byId("filter") && !Number.isFinite(step);
  if (!step || !listed.length || isTyping || event.target.matches("select")) return;
  event.preventDefault();
  select(listed[Math.max(0, Math.min(listed.length - 1, listed.indexOf(chosen) + step))]);
}

function start() {
  const draws = events.filter(event => event.draw).length, warnings = recording.warnings.length;
  document.title = byId("title").textContent = `${recording.program}, frame ${recording.frame}`;
  byId("summary").textContent = `${counted(draws, "draw")}, ${counted(targets.length, "render target")}`
    + (recording.complete ? "" : ". The program ended before it presented this frame");
  Object.assign(byId("all-warnings"), { hidden: !warnings, textContent: `⚠ ${counted(warnings, "warning")}`, onclick: () => showTab("Warnings") });
  byId("target").append(...targets.map(({ name, width, height, format }, value) =>
    element("option", { value }, `${name}, ${width}×${height} ${format.replace("D3DFMT_", "")}`)));
  byId("timeline").max = events.length - 1;

  byId("calls").onscroll = showRows;
  byId("filter").oninput = filterRows;
  byId("timeline").oninput = event => select(Number(event.target.value));
  byId("view").onchange = paint;
  byId("zoom").onchange = fit;
  byId("target").onchange = event => {
    target = Number(event.target.value);
    paint();
  };
  canvas.onclick = event => targets.length && showHistory(...pixelAt(event));
  canvas.onmousemove = event => {
    const [x, y] = pixelAt(event), channels = context.getImageData(x, y, 1, 1).data.slice(0, 3);
    byId("readout").textContent = `(${x}, ${y})${byId("view").value === "changed" ? "" : ` ${channels.join(" ")}`}`;
  };
  document.onkeydown = onKey;
  window.onresize = () => {
    showRows();
    fit();
  };
  showRows();
  const lastDraw = events.findLastIndex(event => event.draw);
  select(recording.warnings.find(warning => warning.event !== null)?.event ?? (lastDraw < 0 ? events.length - 1 : lastDraw));
}

start();
