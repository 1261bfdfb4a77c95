// The right-hand pane: what a call did, and its Call, Textures and Warnings tabs.

function warningNote({ kind, cause, fix }, ...more) {
  return element("div", "note warning", element("strong", "flag", kind),
    element("p", "", `${capitalised(cause)}.`), fix && element("p", "", `Fix: ${fix}.`), ...more);
}

function writtenText({ target, pixels, changed }) {
  const { plane } = targets[target], what = plane === "colour" ? counted(pixels, "pixel") : `${plane} at ${counted(pixels, "pixel")}`;
  return changed === pixels ? what : `${what} (${changed ? changed.toLocaleString("en") : "none"} changed)`;
}

function outcome(event) {
  if (event.name === "Present") return element("p", "", "The finished frame.");
  if (!event.changes) return element("p", "", "The application ended in this call.");
  const wrote = `Wrote ${new Intl.ListFormat("en").format(event.changes.map(writtenText)) || "nothing"}.`;
  return element("p", "", wrote, "samples" in event && ` ${counted(event.samples, "sample")} passed the tests.`);
}

function sourceOf(place, prefix) {
  return [
    element("p", { className: "faint", title: place.file }, prefix, placeText(place), place.through && `, through ${place.through}`),
    place.text && element("pre", "", place.text),
  ];
}

// What is wrong comes first, so that it is in view.
function callSummary(index) {
  const event = events[index], [place] = placesOf(event), caller = tellingPlace(event), flags = flagsOf(event), why = pool[event.why];
  return present([
    element("h2", "", `${index + 1}. ${event.name}`),
    event.error && element("div", "note error", element("strong", "", "The call failed"), element("p", "", event.error)),
    ...flags.filter(flag => flag.kind !== "failed-call").map(flag => warningNote(flag)),
    why && !flags.some(flag => flag.kind === why.kind) && element("div", "note cause", element("strong", "", why.kind),
      element("p", "", `${capitalised(why.cause)}.`), faint(`If that is not meant: ${why.fix}.`)),
    ...(place ? sourceOf(place, "") : []),
    ...(caller === place ? [] : sourceOf(caller, "Called from ")),
    "effect" in event && element("p", { id: "effect" }, effectText(pool[event.effect])),
    !event.error && outcome(event), pixelLink(event),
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

function textureOrigin({ drawnBy }) {
  if (drawnBy === undefined) return null;
  if (drawnBy === null) return faint("Nothing has drawn to it yet in this frame.");
  const [index, target] = drawnBy;
  return element("p", "", link(`Last written by call ${index + 1}, ${events[index].name}`, () => goTo(index, target)));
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
      : link(`${placeText(place)}, call ${first + 1}${others.length ? ` and ${others.length} more` : ""}`, () => goTo(first));
    return warningNote(warning, where, place.text && element("pre", "", place.text));
  });
}
