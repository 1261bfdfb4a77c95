// The tabs of a draw's shaders: their constants and their text.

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
