// The Pixel tab: each primitive that covers a pixel of --pixel, and the values that its shader computed there.

const SHOWN_VALUES = 4, SHOWN_GAP = 6, OPEN_CALLS = 2, LISTED_FRAGMENTS = 6;
const KEYWORDS = new Set(["return", "if", "loop", "clip"]);
const isSuspect = step => step.suspect || step.steps?.some(isSuspect);

function valuesCell(steps) {
  const values = steps.map(({ name, type = "", value, fault, suspect }) =>
    element("div", { className: suspect ? "suspect" : "", title: type }, fault ? `⚠ ${fault}` : `${name}${KEYWORDS.has(name) ? ":" : " ="} ${value}`));
  const isRepeated = new Set(steps.map(step => step.name)).size < steps.length; // As in a loop
  if (!isRepeated || values.length <= SHOWN_VALUES + 1) return element("td", "values", ...values);
  const suspect = steps.findIndex(step => step.suspect && !step.fault), shown = Math.max(suspect + 1, SHOWN_VALUES - 1);
  const hidden = values.slice(shown, -1);
  return element("td", "values", ...values.slice(0, shown),
    hidden.length > 0 && element("details", "", element("summary", "", `${hidden.length} more`), ...hidden), shown < values.length && values.at(-1));
}

// A call's own lines go under the line that makes it. Calls are open if they are few, and so is the first that goes wrong.
function callRows(calls, siblings, files) {
  const rows = calls.map(call => {
    const same = siblings.filter(each => each.function === call.function), result = call.steps.findLast(step => step.name === "return");
    const title = `${call.function}${same.length > 1 ? `, call ${same.indexOf(call) + 1} of ${same.length}` : ""}${result ? `, returns ${result.value}` : ""}`;
    const isOpen = siblings.length <= OPEN_CALLS || call === siblings.find(isSuspect);
    const node = foldable(title, isOpen, () => tracedListings(call.steps, files, call.file), null);
    node.firstChild.className = isSuspect(call) ? "suspect" : "";
    return node;
  });
  const content = rows.length > SHOWN_VALUES ? [foldable(counted(rows.length, "call"), calls.some(isSuspect), () => rows, null)] : rows;
  return rows.length ? [element("tr", "calls", element("td", { colSpan: 3 }, ...content))] : [];
}

// The lines that ran, with their values, and the short stretches between them. A file is named unless it is the caller's.
function tracedListings(steps, files, callersFile) {
  const calls = steps.filter(step => step.steps);
  return [...Map.groupBy(steps, step => step.file)].flatMap(([file, own]) => {
    const lines = linesOf(files[file]), byLine = Map.groupBy(own, step => step.line), ran = [...byLine.keys()].sort((a, b) => a - b);
    const rows = ran.flatMap((line, n) => {
      const gap = (ran[n + 1] ?? line + 1) - line - 1, blank = () => element("td", "values"), here = byLine.get(line);
      const between = gap > SHOWN_GAP
        ? [element("tr", "", element("td", "line", "⋮"), element("td"), blank())]
        : Array.from({ length: gap }, (_, offset) => codeRow(lines, line + 1 + offset, "", blank()));
      return [codeRow(lines, line, "ran", valuesCell(here.filter(step => !step.steps))), ...callRows(here.filter(step => step.steps), calls, files), ...between];
    });
    return present([file !== callersFile && element("h2", { title: file }, baseName(file)), filled(element("table", "code traced"), rows)]);
  });
}

function fateText({ rejection, passed, kept }, samples) {
  if (rejection) return rejection;
  if (!kept) return "passes the tests, and a later one is drawn over it";
  return samples > 1 ? `writes ${passed} of the pixel's ${samples} samples${kept < passed ? `, and is the last at ${kept}` : ""}` : "writes the pixel";
}

function fragmentNodes(event, fragment, samples) {
  const { output, suspect, note, steps = [], files } = fragment, name = capitalised(primitiveText(event, fragment));
  return present([
    element("div", "note fragment", event.vertices ? link(name, () => pick(fragment)) : name, ` ${fateText(fragment, samples)}.`),
    output && element("p", "output", "Its colour, before fog and blending: ", element("span", suspect ? "suspect" : "", output)),
    note && faint(note), ...tracedListings(steps, files),
  ]);
}

// Those with values come first, and the rest are folded if they are many.
function pixelPanel(event) {
  return event.pixels.flatMap(({ x, y, samples, note, fragments }) => {
    const isFollowed = each => "output" in each || "note" in each, others = fragments.filter(each => !isFollowed(each));
    const nodes = some => some.flatMap(each => fragmentNodes(event, each, samples)), followed = fragments.filter(isFollowed);
    const isShared = followed.filter(each => each.kept).length > 1;
    return [
      element("h2", "", `Pixel (${x}, ${y})`), note && faint(note),
      isShared && faint(`The pixel lies on an edge, and mixes ${followed.map(each => primitiveText(event, each)).join(" and ")}.`), ...nodes(followed),
      ...(others.length > LISTED_FRAGMENTS ? [foldable(`${others.length} more cover the pixel`, false, () => nodes(others), null)] : nodes(others)),
    ];
  });
}
