// Which call, surface and tab are chosen, the keys, and the start.

let chosen = 0, target = 0, tab = "State";

// Each tab's panel, and what a call must have for it
const TABS = {
  Call: [callPanel, "name"],
  State: [statePanel, "states"],
  Vertices: [vertexPanel, "vertices"],
  Textures: [texturePanel, "textures"],
  Constants: [constantPanel, "constants"],
  Shaders: [shaderPanel, "shaders"],
  Pixel: [pixelPanel, "pixels"],
  Warnings: [warningPanel, "name"],
};

function showDetails() {
  const event = events[chosen], offered = Object.keys(TABS).filter(name => TABS[name][1] in event);
  const current = offered.includes(tab) ? tab : "Call", focused = document.activeElement.id;
  document.body.dataset.tab = tab;
  byId("call").replaceChildren(...callSummary(chosen));
  byId("tabs").replaceChildren(...offered.map(name => {
    const button = element("button", { id: `tab-${name.toLowerCase()}`, onclick: () => showTab(name) }, name);
    button.setAttribute("role", "tab");
    button.setAttribute("aria-selected", name === current);
    return button;
  }));
  byId("panel").replaceChildren(...present(TABS[current][0](event, chosen)));
  byId(focused)?.focus({ preventScroll: true });
}

function showTab(name) {
  tab = name;
  showDetails();
  byId("panel").scrollTop = 0;
  for (const id of ["panel", "tabs"]) byId(id).scrollIntoView({ block: "nearest" });
  saveAddress();
}

// The history follows, if this surface has the marked pixel or an examined one.
function chooseTarget(number) {
  byId("target").value = target = number;
  if (!pixel || pixel.target === number) return;
  const [examined] = events[chosen].targets.includes(number) && events[chosen].pixels || [], followed = markedPixel() || examined;
  if (followed) showHistory(followed.x, followed.y);
}

// Stays on the wanted surface if the call has it, and otherwise on its kind of surface.
function select(index, wantedTarget = target) {
  chosen = index;
  const own = events[index].targets, alike = own.find(number => targets[number].plane === targets[wantedTarget].plane);
  chooseTarget(own.includes(wantedTarget) ? wantedTarget : alike ?? own[0] ?? target);
  byId("timeline").value = index;
  for (const row of byId("history-rows").children) row.classList.toggle("chosen", Number(row.dataset.index) === index);
  revealCall(index);
  showDetails();
  byId("details").scrollTop = 0;
  return paint();
}

// For a link, which may lie far from the call's details in a narrow window
function goTo(index, wantedTarget) {
  select(index, wantedTarget);
  byId("call").scrollIntoView({ block: "nearest" });
}

// The keys step through the calls, but for where the user is reading, typing or choosing.
function onKey(event) {
  const count = { ArrowUp: -1, ArrowDown: 1, PageUp: -20, PageDown: 20, Home: -Infinity, End: Infinity }[event.key];
  const isArrow = Math.abs(count) === 1, from = event.target;
  if (event.key === "Enter" && from === byId("filter") && listed.length) select(listed[0]);
  if (!count || event.altKey || event.ctrlKey || event.metaKey || from.closest("#panel, #call, #range, select")) return;
  if (from === byId("filter") && !Number.isFinite(count)) return;
  event.preventDefault();
  if (isArrow || !from.closest("#tabs")) return step(count);
  const panel = byId("panel");
  panel.scrollBy(0, Math.sign(count) * (Number.isFinite(count) ? 0.9 * panel.clientHeight : panel.scrollHeight));
}

function showHeader() {
  const draws = events.filter(event => event.draw).length, warnings = recording.warnings.length, unseen = events.filter(isUnseen).length;
  const listUnseen = () => {
    byId("filter").value = UNSEEN;
    filterRows();
    select(listed[0]);
  };
  document.title = byId("title").textContent = `${recording.application}, frame ${recording.frame}`;
  byId("summary").textContent = `${counted(draws, "draw")}, ${counted(targets.filter(each => each.plane === "colour").length, "render target")}`
    + (recording.complete ? "" : ". The application ended before it presented this frame");
  Object.assign(byId("all-warnings"), { hidden: !warnings, textContent: `⚠ ${counted(warnings, "warning")}`, onclick: () => showTab("Warnings") });
  Object.assign(byId("all-unseen"), { hidden: !unseen, textContent: `${counted(unseen, "draw")} ${unseen > 1 ? "show" : "shows"} nothing`, onclick: listUnseen });
}

// The last draw that wrote the examined pixel, or else the first that is wrong, or else the last
function firstChoice() {
  const lastAtPixel = test => events.findLastIndex(event => event.pixels?.some(test));
  const choices = [
    lastAtPixel(each => each.fragments.some(one => one.steps) && !each.rejection), lastAtPixel(each => !each.rejection), lastAtPixel(() => true),
    events.findIndex(event => event.flags || (event.error && event.targets.length)),
    events.findLastIndex(event => event.draw), events.length - 1,
  ];
  return choices.find(index => index >= 0);
}

function start() {
  showHeader();
  byId("target").append(...targets.map(({ name, width, height, format }, value) =>
    element("option", { value }, `${name}, ${width}×${height} ${format.replace("D3DFMT_", "")}`)));
  byId("timeline").max = events.length - 1;

  byId("calls").onscroll = onScroll;
  byId("filter").oninput = filterRows;
  byId("timeline").oninput = event => select(Number(event.target.value));
  byId("view").onchange = paint;
  byId("zoom").onchange = zoom;
  byId("low").oninput = byId("high").oninput = () => setRange([byId("low").valueAsNumber, byId("high").valueAsNumber]);
  byId("fit-range").onclick = () => setRange("fit");
  byId("target").onchange = event => {
    chooseTarget(Number(event.target.value));
    showDetails();
    paint();
  };
  canvas.onclick = event => targets.length && markPixel(...pixelAt(event));
  canvas.onmousemove = showReadout;
  document.onkeydown = onKey;
  window.onresize = showRows;
  window.onhashchange = followAddress;
  new ResizeObserver(fit).observe(byId("stage"), { box: "border-box" });
  listRows();
  if (followAddress()) return;
  const first = firstChoice(), [examined] = events[first].pixels ?? [];
  if (examined) tab = "Pixel";
  select(first);
  if (examined) markPixel(examined.x, examined.y);
}

start();
