// Elements and wording that the panes share. Everything from the recording goes in as text nodes, never as markup.

const byId = id => document.getElementById(id);
const present = nodes => nodes.filter(node => node || node === 0);

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), typeof properties === "string" ? { className: properties } : properties);
  node.append(...present(children));
  return node;
}

// For more children than a call takes arguments
function filled(node, children) {
  for (const child of children) node.append(child);
  return node;
}

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const capitalised = text => text.charAt(0).toUpperCase() + text.slice(1);
const faint = text => element("p", "faint", text);
const link = (text, onclick) => element("button", { className: "link", onclick }, text);
const placesOf = event => pool[event.stack].map(number => pool[number]);
const placeText = place => place ? `${place.short}:${place.line}` : "";
const flagsOf = event => (event.flags ?? []).map(number => pool[number]);
const effectText = ([file, technique, pass]) => `Effect ${file === "memory" ? "from memory" : file}, technique ${technique}, pass ${pass}`;
const floatText = (value, digits = 7) => String(Number(value.toPrecision(digits)));
const unfolded = new Map(); // So that a choice holds from draw to draw

function swatch([red, green, blue]) {
  const node = element("span", "swatch");
  node.style.background = `rgb(${red} ${green} ${blue})`;
  return node;
}

// Its content is made when it is first opened. Whether it is open is remembered under the key, unless that is null.
function foldable(title, isOpen, content, key = title) {
  const node = element("details", { open: unfolded.get(key) ?? isOpen }, element("summary", { onclick: () => key && unfolded.set(key, !node.open) }, title));
  const fill = () => node.open && node.children.length === 1 && filled(node, content());
  node.ontoggle = fill;
  fill();
  return node;
}

function valueCell(text) {
  if (!text.includes("\n")) return element("td", "", text);
  const rows = text.split("\n").map(row => row.split(" "));
  const cell = element("td", "matrix", ...rows.flat().map(value => element("span", "", `${value} `)));
  cell.style.gridTemplateColumns = `repeat(${rows[0].length}, minmax(0, 1fr))`;
  return cell;
}

// Rows of { name, value }, with an optional note after the name, class and tooltip
function pairs(rows) {
  return filled(element("table", "pairs"), rows.map(({ name, value, note, className = "", title = "" }) =>
    element("tr", { className, title }, element("td", "", name, note && element("small", "", ` ${note}`)), valueCell(value))));
}
