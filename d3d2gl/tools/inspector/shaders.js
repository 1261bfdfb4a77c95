// The tabs of a draw's shaders: their constants, their text, and what they compute at a pixel.

const SHOWN_VALUES = 4, SHOWN_GAP = 6;
const KEYWORDS = new Set(["return", "if", "loop", "clip"]);
const unfolded = new Map(); // By title, so that a choice holds from draw to draw

function constantPanel(event, index) {
  const previous = events.slice(0, index).findLast(earlier => "constants" in earlier) ?? event;
  const before = new Set(pool[previous.constants].flatMap(([, constants]) => constants));
  if (!pool[event.constants].length) return [faint("These shaders name no constants. The State tab has the registers.")];
  return [faint("As the shader sees them. Blue: changed since the last draw."), ...pool[event.constants].flatMap(([title, constants]) => [
    element("h2", "", title),
    pairs(constants.flatMap(number => pool[number].map(([name, value, note]) => ({ name, value, note, className: before.has(number) ? "" : "fresh" })))),
  ])];
}

function codeRow(lines, line, className, ...more) {
  const text = (lines[line - 1] ?? "").replace(/^ {13,}/, " ".repeat(12)); // The pane is narrow.
  return element("tr", className, element("td", "line", line), element("td", "", text), ...more);
}

const baseName = path => path.split(/[\\/]/).at(-1);
const linesOf = number => (pool[number] ?? "").split(/\r\n?|\n/);

// The function that starts at a line, taken to end where its braces do
function functionEnd(lines, first) {
  let depth = 0;
  for (let line = first; line <= lines.length; line++) {
    for (const brace of lines[line - 1].replace(/\/\/.*/, "").match(/[{}]/g) ?? []) {
      depth += brace === "{" ? 1 : -1;
      if (!depth) return line;
    }
  }
  return lines.length;
}

function listing(lines, first, last, entry) {
  const rows = Array.from({ length: last - first + 1 }, (_, n) => codeRow(lines, first + n, first + n === entry ? "entry" : ""));
  return filled(element("table", "code"), rows);
}

// Its content is made when it is first opened.
function foldable(title, isOpen, content) {
  const node = element("details", { open: unfolded.get(title) ?? isOpen }, element("summary", { onclick: () => unfolded.set(title, !node.open) }, title));
  const fill = () => node.open && node.children.length === 1 && node.append(...content());
  node.ontoggle = fill;
  fill();
  return node;
}

function sourceSections({ title, files, file, line }) {
  const own = linesOf(files[file]);
  return foldable(title, true, () => [
    listing(own, line, functionEnd(own, line), line),
    ...Object.entries(files).map(([name, text]) => foldable(`All of ${baseName(name)}`, false, () => {
      const lines = linesOf(text);
      return [listing(lines, 1, lines.length, name === file && line)];
    })),
  ]);
}

function shaderPanel(event) {
  return pool[event.shaders].map(shader => shader.files
    ? sourceSections(shader)
    : foldable(shader.title, shader.open, () => [element("pre", "", pool[shader.text])]));
}

function valuesCell(steps) {
  const values = steps.map(({ name, type, value }) =>
    element("div", { className: /nan|inf/.test(value) ? "suspect" : "", title: type }, `${name}${KEYWORDS.has(name) ? ":" : " ="} ${value}`));
  const isRepeated = new Set(steps.map(step => step.name)).size < steps.length; // As in a loop
  if (!isRepeated || values.length <= SHOWN_VALUES + 1) return element("td", "values", ...values);
  const suspect = values.findIndex(node => node.className), shown = suspect < 0 ? SHOWN_VALUES - 1 : Math.max(suspect + 1, SHOWN_VALUES - 1);
  const hidden = values.slice(shown, -1);
  return element("td", "values", ...values.slice(0, shown),
    hidden.length > 0 && element("details", "", element("summary", "", `${hidden.length} more`), ...hidden), shown < values.length && values.at(-1));
}

// The lines that ran, with their values, and the short stretches between them
function tracedListing(text, steps) {
  const lines = linesOf(text), byLine = Map.groupBy(steps, step => step.line), ran = [...byLine.keys()].sort((a, b) => a - b);
  return filled(element("table", "code traced"), ran.flatMap((line, n) => {
    const gap = (ran[n + 1] ?? line + 1) - line - 1, blank = () => element("td", "values");
    const between = gap > SHOWN_GAP
      ? [element("tr", "", element("td", "line", "⋮"), element("td"), blank())]
      : Array.from({ length: gap }, (_, offset) => codeRow(lines, line + 1 + offset, "", blank()));
    return [codeRow(lines, line, "ran", valuesCell(byLine.get(line))), ...between];
  }));
}

function pixelPanel(event) {
  return event.pixels.flatMap(({ x, y, rejection, output, note, files, steps = [] }) => [
    element("h2", "", `Pixel (${x}, ${y})`),
    rejection && element("div", "note", rejection),
    output && element("p", "output", `The draw's colour, before fog and blending: ${output}`),
    note && faint(note),
    ...[...Map.groupBy(steps, step => step.file)].flatMap(([file, own]) => [element("h2", { title: file }, baseName(file)), tracedListing(files[file], own)]),
  ]);
}
