// The list of calls, as a tree of the application's D3DPERF events. Only the rows in view exist.

const ROW_HEIGHT = 42, GROUP_HEIGHT = 24, MARGIN_HEIGHT = 600, DEEPEST_INDENT = 8;
let rows = [], listed = [], matches = () => true, shownTop = 0;

// Each call's events, outermost first. An event learns which calls it holds.
const groupsOf = [];
(function gather(nodes, groups) {
  for (const node of nodes) {
    if (typeof node === "number") {
      groupsOf[node] = groups;
      for (const group of groups) group.calls.push(node);
    } else {
      node.calls = [];
      gather(node.children ?? [], [...groups, node]);
    }
  }
})(recording.outline, []);

// Of a call's lines, the one that the fewest other stacks share says most about it. A helper's line is in many.
const stacksWith = new Map();
for (const stack of new Set(events.map(event => event.stack))) {
  for (const line of pool[stack]) stacksWith.set(line, (stacksWith.get(line) ?? 0) + 1);
}

function tellingPlace(event) {
  const stack = pool[event.stack], fewest = Math.min(...stack.map(line => stacksWith.get(line)));
  return pool[stack.find(line => stacksWith.get(line) === fewest)];
}

function sourceText(event) {
  const place = tellingPlace(event);
  return place ? `${placeText(place)}  ${place.text.replace(/\s*\n\s*/g, " ")}` : "";
}

function resultText(event) {
  if (event.error) return "failed";
  if (!event.changes) return "";
  const [change] = event.changes, plane = change && targets[change.target].plane;
  if ("why" in event && (!change || plane === "colour")) return pool[event.why].kind;
  return `${(change?.pixels ?? 0).toLocaleString("en")} px${plane && plane !== "colour" ? ` ${plane}` : ""}`;
}

function callRow(index) {
  const event = events[index], previous = events.slice(Math.max(0, index - 50), index).findLast(each => each.targets.length);
  const switches = previous && event.targets.length && event.targets[0] !== previous.targets[0];
  const row = element("div", { className: `row${event.draw ? "" : " other"}${switches ? " switch" : ""}`, onclick: () => select(index) },
    element("span", "number", index + 1),
    element("span", "name", event.flags && element("span", "flag", "⚠ "), event.name),
    element("span", `result ${event.error ? "flag" : "faint"}`, resultText(event)),
    element("span", { className: "source", title: sourceText(event) },
      "effect" in event && element("span", "technique", `${pool[event.effect][1]}  `), sourceText(event)));
  row.dataset.number = index + 1;
  row.setAttribute("aria-selected", index === chosen);
  return row;
}

function groupRow(group) {
  const fold = () => {
    group.isFolded = !group.isFolded;
    listRows();
  };
  const row = element("div", { className: group.children ? "group" : "group marker", title: group.name, onclick: fold },
    element("span", "fold", group.children ? (group.isFolded ? "▸" : "▾") : "◆"), swatch(group.colour),
    element("span", "name", group.calls.some(index => events[index].flags) && element("span", "flag", "⚠ "), group.name),
    group.children && element("span", "faint", counted(group.calls.length, "call")));
  if (group.children) row.setAttribute("aria-expanded", !group.isFolded);
  return row;
}

function showRows() {
  const { scrollTop, clientHeight } = byId("calls");
  shownTop = scrollTop;
  const inView = rows.filter(({ top }) => top > scrollTop - MARGIN_HEIGHT && top < scrollTop + clientHeight + MARGIN_HEIGHT);
  byId("rows").replaceChildren(...inView.map(({ node, depth, top }) => {
    const row = typeof node === "number" ? callRow(node) : groupRow(node);
    row.setAttribute("role", "treeitem");
    row.setAttribute("aria-level", depth + 1);
    row.style.top = `${top}px`;
    row.style.setProperty("--depth", Math.min(depth, DEEPEST_INDENT));
    return row;
  }));
}

function onScroll() {
  if (Math.abs(byId("calls").scrollTop - shownTop) > MARGIN_HEIGHT - ROW_HEIGHT) showRows();
}

function listRows() {
  const isFiltered = Boolean(byId("filter").value.trim());
  let top = 0;
  rows = [];
  (function list(nodes, depth) {
    for (const node of nodes) {
      const isCall = typeof node === "number";
      if (isFiltered && !(isCall ? matches(node) : node.calls.some(matches))) continue;
      rows.push({ node, depth, top });
      top += isCall ? ROW_HEIGHT : GROUP_HEIGHT;
      if (node.children && (isFiltered || !node.isFolded)) list(node.children, depth + 1);
    }
  })(recording.outline, 0);
  listed = rows.map(row => row.node).filter(node => typeof node === "number");
  byId("rows").style.height = `${top}px`;
  byId("no-match").hidden = !isFiltered || listed.length > 0;
  showRows();
}

function revealCall(index) {
  if (!matches(index)) {
    byId("filter").value = "";
    applyFilter();
  }
  if (groupsOf[index].some(group => group.isFolded)) {
    for (const group of groupsOf[index]) group.isFolded = false;
    listRows();
  }
  const list = byId("calls"), top = rows.find(row => row.node === index)?.top;
  if (top !== undefined) list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + ROW_HEIGHT - list.clientHeight));
  showRows();
}

const UNSEEN = "shows nothing";
const isUnseen = event => "why" in event && !event.changes?.some(change => change.changed && targets[change.target].plane === "colour");

function searchedText(index) {
  const event = events[index];
  return [
    event.name, resultText(event), isUnseen(event) ? UNSEEN : "", ...pool[event.effect] ?? [], ...flagsOf(event).map(flag => flag.kind),
    ...groupsOf[index].map(group => group.name), ...placesOf(event).flatMap(place => [placeText(place), place.text]),
  ].join(" ").toLowerCase();
}

// Returns the call's index, if the filter is a call's number.
function applyFilter() {
  const text = byId("filter").value.trim().toLowerCase(), number = Number(text.match(/^#?(\d+)\.?$/)?.[1]);
  const isNumber = number >= 1 && number <= events.length, words = text.split(/\s+/);
  const found = events.map((_, index) => isNumber ? index === number - 1 : !text || words.every(word => searchedText(index).includes(word)));
  matches = index => found[index];
  byId("calls").scrollTop = 0;
  listRows();
  return isNumber ? number - 1 : null;
}

function filterRows() {
  const index = applyFilter();
  if (index !== null) select(index);
  else if (!byId("filter").value.trim()) revealCall(chosen);
  saveAddress();
}

// Moves through the listed calls, also from a call that the filter or a fold hides.
function step(count) {
  const after = listed.findIndex(index => index >= chosen), from = after < 0 ? listed.length : after;
  const to = from + count - (count > 0 && listed[from] !== chosen);
  if (listed.length) select(listed[Math.max(0, Math.min(listed.length - 1, to))]);
}
