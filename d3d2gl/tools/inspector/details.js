// The right-hand pane: what a call did, and the tabs but for those of shaders.js.

let showsDefaults = false;

function warningNote({ kind, cause, fix }, ...more) {
  return element("div", "note warning", element("strong", "flag", kind),
    element("p", "", sentence(cause)), fix && element("p", "", `Fix: ${fix}.`), ...more);
}

function writtenText({ target, pixels, changed }) {
  const { plane } = targets[target], what = plane === "colour" ? counted(pixels, "pixel") : `${plane} at ${counted(pixels, "pixel")}`;
  return changed === pixels ? what : `${what} (${changed ? changed.toLocaleString("en") : "none"} changed)`;
}

function outcome(event) {
  if (event.error) return element("div", "note error", element("strong", "", "The call failed"), element("p", "", event.error));
  if (event.name === "Present") return element("p", "", "The finished frame.");
  if (!event.changes) return element("p", "", "The program ended in this call.");
  const wrote = `Wrote ${new Intl.ListFormat("en").format(event.changes.map(writtenText)) || "nothing"}.`;
  return element("p", "", wrote, "samples" in event && ` ${counted(event.samples, "sample")} passed the tests.`);
}

function sourceOf(place, prefix) {
  return [
    element("p", { className: "faint", title: place.file }, prefix, placeText(place), place.through && `, through ${place.through}`),
    place.text && element("pre", "", place.text),
  ];
}

function callSummary(index) {
  const event = events[index], [place] = placesOf(event), caller = tellingPlace(event), flags = flagsOf(event), why = pool[event.why];
  return present([
    element("h2", "", `${index + 1}. ${event.name}`),
    ...(place ? sourceOf(place, "") : []),
    ...(caller === place ? [] : sourceOf(caller, "Called from ")),
    "effect" in event && element("p", { id: "effect" }, effectText(pool[event.effect])),
    outcome(event),
    why && !flags.some(flag => flag.kind === why.kind) && element("div", "note cause", element("strong", "", why.kind),
      element("p", "", sentence(why.cause)), faint(`If that is not meant: ${why.fix}.`)),
    ...flags.map(flag => warningNote(flag)),
  ]);
}

function callPanel(event) {
  const rows = pool[event.arguments].map(([name, value]) => ({ name, value: value.replaceAll("\n", " ") }));
  return [
    ...(rows.length ? [element("h2", "", "Arguments"), pairs(rows)] : []),
    ...placesOf(event).flatMap((place, depth) => [
      element("h2", { title: place.file }, `${depth ? "Called from " : ""}${placeText(place)}, in ${place.function}`),
      element("pre", "source", place.text),
    ]),
  ];
}

const sectionsOf = event => new Map(event.states.map(number => pool[number]));

function statePanel(event, index) {
  const sections = sectionsOf(event), before = sectionsOf(events.slice(0, index).findLast(earlier => earlier.states) ?? event);
  const defaults = showsDefaults ? pool[event.defaults] : {};
  const tables = [...new Set([...Object.keys(defaults), ...sections.keys()])].flatMap(title => {
    const earlier = new Map(before.get(title));
    const rows = new Map(defaults[title]?.map(([name, value]) => [name, { name, value, className: earlier.has(name) ? "fresh" : "default" }]));
    for (const [name, value, standard] of sections.get(title) ?? []) {
      rows.set(name, { name, value, className: earlier.get(name) === value ? "" : "fresh", title: standard && `Default: ${standard}` });
    }
    return [element("h2", "", title), pairs([...rows.values()])];
  });
  const toggle = () => {
    showsDefaults = !showsDefaults;
    showDetails();
  };
  return [
    element("label", "option", element("input", { id: "defaults", type: "checkbox", checked: showsDefaults, onchange: toggle }), " Show defaults too"),
    faint(tables.length ? "Blue: changed since the last draw." : "Every state has its default."), ...tables,
  ];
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

function textureOrigin({ drawnBy }) {
  if (drawnBy === undefined) return null;
  if (drawnBy === null) return faint("Nothing has drawn to it yet in this frame.");
  const [index, target] = drawnBy;
  return element("p", "", link(`Last written by call ${index + 1}, ${events[index].name}`, () => select(index, target)));
}

function texturePanel(event) {
  if (!pool[event.textures].length) return [faint("No texture is set.")];
  return pool[event.textures].flatMap(({ sampler, unused, texture }) => {
    const { name, facts, pictures } = pool[texture];
    return [
      element("h2", "", `Sampler ${sampler}${unused ? " (set, but not sampled)" : ""}`),
      element("div", "", name), element("div", "faint", facts), textureOrigin(pool[texture]),
      ...pictures.map((number, layer) => element("figure", "",
        element("img", { src: pool[number], alt: name }), element("figcaption", "", layer ? "Alpha" : "Colour"))),
    ];
  });
}

function warningPanel() {
  if (!recording.warnings.length) return [faint("The debug layer has found nothing up to this frame.")];
  return recording.warnings.map(warning => {
    const place = pool[warning.place], [first, ...others] = warning.events;
    const where = first === undefined
      ? element("span", "faint", `${placeText(place)}, in an earlier frame or in a call that is not listed`)
      : link(`${placeText(place)}, call ${first + 1}${others.length ? ` and ${others.length} more` : ""}`, () => select(first));
    return warningNote(warning, where, place.text && element("pre", "", place.text));
  });
}
