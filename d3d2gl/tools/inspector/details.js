// The right-hand pane. Everything from the recording goes in as text nodes, never as markup.

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), typeof properties === "string" ? { className: properties } : properties);
  node.append(...children.filter(child => child || child === 0));
  return node;
}

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const sentence = text => `${text[0].toUpperCase()}${text.slice(1)}.`;
const faint = text => element("p", "faint", text);
const placesOf = event => pool[event.stack].map(number => pool[number]);
const placeText = place => place ? `${place.short}:${place.line}` : "";
const changedPixels = event => (event.changes ?? []).reduce((sum, change) => sum + change.pixels, 0);

function warningsOf(event) {
  const [place] = placesOf(event);
  return recording.warnings.filter(warning => pool[warning.place].file === place?.file && pool[warning.place].line === place.line);
}

function swatch([red, green, blue]) {
  const node = element("span", "swatch");
  node.style.background = `rgb(${red} ${green} ${blue})`;
  return node;
}

function warningNote(warning, ...more) {
  return element("div", "note warning", element("strong", "flag", warning.kind),
    element("p", "", sentence(warning.cause)), element("p", "", `Fix: ${warning.fix}.`), ...more);
}

function outcome(event) {
  if (event.failed) return "The call failed.";
  if (event.name === "Present") return "The finished frame.";
  const changed = `Changed ${counted(changedPixels(event), "pixel")}`;
  return event.samples === undefined ? `${changed}.` : `${changed}; ${counted(event.samples, "sample")} passed the tests.`;
}

function callSummary(index) {
  const event = events[index], [place] = placesOf(event), warnings = warningsOf(event), why = pool[event.why];
  const isExplained = warnings.some(warning => warning.kind === why?.kind);
  return [
    element("h2", "", `${index + 1}. ${event.name}`),
    place && element("p", { className: "faint", title: place.file }, placeText(place), place.through && `, through ${place.through}`),
    place?.text && element("pre", "", place.text),
    element("p", "", outcome(event)),
    why && !isExplained && element("div", "note", sentence(why.cause)),
    ...warnings.map(warning => warningNote(warning)),
  ].filter(Boolean);
}

function pairs(rows, isFresh = () => false) {
  return element("table", "pairs", ...rows.map(([name, value, standard]) =>
    element("tr", { className: isFresh(name, value) ? "fresh" : "", title: standard ? `Default: ${standard}` : "" },
      element("td", "", name), element("td", value.includes("\n") ? "matrix" : "", value))));
}

function callPanel(event) {
  const rows = pool[event.arguments];
  return [
    ...(rows.length ? [element("h2", "", "Arguments"), pairs(rows)] : []),
    ...placesOf(event).flatMap((place, depth) => [
      element("h2", { title: place.file }, `${depth ? "Called from " : ""}${placeText(place)}, in ${place.function}`),
      element("pre", "", place.text),
    ]),
  ];
}

function statePanel(event, index) {
  if (!event.states.length) return [faint("Every state has its default.")];
  const previous = events.slice(0, index).findLast(earlier => earlier.states);
  const before = new Set((previous ?? event).states.flatMap(number => {
    const [title, rows] = pool[number];
    return rows.map(([name, value]) => [title, name, value].join());
  }));
  return [faint("Not at their defaults. Blue: changed since the last draw."), ...event.states.flatMap(number => {
    const [title, rows] = pool[number];
    return [element("h2", "", title), pairs(rows, (name, value) => !before.has([title, name, value].join()))];
  })];
}

function vertexPanel({ vertices }) {
  const columns = vertices.columns.map(number => pool[number]), shown = columns[0][2].length;
  const cell = ([, type, values], row) => {
    const colour = type === "D3DDECLTYPE_D3DCOLOR" && Number(values[row]);
    return colour >= 0 && colour !== false
      ? element("td", "", swatch([colour >> 16 & 255, colour >> 8 & 255, colour & 255]), ` ${values[row]}`)
      : element("td", "", values[row]);
  };
  return [
    faint(`${pool[vertices.format]}. ${shown < vertices.total ? `The first ${shown} of` : "All"} ${vertices.total}, in the order of drawing.`),
    element("table", "",
      element("tr", "", ...columns.map(([name, type]) => element("th", "", name, element("small", "", type.replace("D3DDECLTYPE_", ""))))),
      ...Array.from({ length: shown }, (_, row) => element("tr", "", ...columns.map(column => cell(column, row))))),
  ];
}

function texturePanel(event) {
  if (!pool[event.textures].length) return [faint("No texture is set.")];
  return pool[event.textures].flatMap(({ sampler, unused, texture }) => {
    const { name, facts, pictures } = pool[texture];
    return [
      element("h2", "", `Sampler ${sampler}${unused ? " (set, but not sampled)" : ""}`),
      element("div", "", name), element("div", "faint", facts),
      ...pictures.map((number, layer) => element("figure", "",
        element("img", { src: pool[number], alt: name }), element("figcaption", "", layer === ALPHA ? "Alpha" : "Colour"))),
    ];
  });
}

function shaderPanel(event) {
  return pool[event.shaders].map(([title, text]) =>
    element("details", { open: !title.startsWith("GLSL vertex") }, element("summary", "", title), element("pre", "", pool[text])));
}

function warningPanel() {
  if (!recording.warnings.length) return [faint("The debug layer has found nothing up to this frame.")];
  return recording.warnings.map(warning => {
    const place = pool[warning.place];
    const link = warning.event === null
      ? element("span", "faint", placeText(place))
      : element("button", { className: "link", onclick: () => select(warning.event) }, `${placeText(place)}, call ${warning.event + 1}`);
    return warningNote(warning, link, place.text && element("pre", "", place.text));
  });
}

// Each tab's panel, and what a call must have for it
const TABS = {
  Call: [callPanel, "name"],
  State: [statePanel, "states"],
  Vertices: [vertexPanel, "vertices"],
  Textures: [texturePanel, "textures"],
  Shaders: [shaderPanel, "shaders"],
  Warnings: [warningPanel, "name"],
};
