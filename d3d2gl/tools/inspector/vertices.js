// The Vertices tab, and the primitive that is picked: by hand, or by the marked pixel.

const PAGE_LENGTH = 96, PACKED_TYPES = new Set(["D3DCOLOR", "UDEC3", "DEC3N"]);
// For the chosen call and the marked pixel: the primitive, and the page of the table once the user has turned it
let picking = {};

const primitiveWord = event => ["point", "line", "triangle"][pool[event.vertices?.format]?.corners - 1] ?? "primitive";
const primitiveText = (event, { instance, number }) => `${primitiveWord(event)} ${number}${event.vertices?.instances ? ` of instance ${instance}` : ""}`;
const examinedAt = (event, { x, y }) => event.pixels?.find(each => each.x === x && each.y === y);

// --pixel has seen which primitive stays. Elsewhere, the page works it out from the vertices.
function primitiveAtPixel(event) {
  if (!pixel || !event.targets.includes(pixel.target)) return null;
  const { x, y } = pixel, examined = examinedAt(event, pixel);
  if (examined) return examined.fragments.toSorted((a, b) => a.kept - b.kept || ("output" in a) - ("output" in b)).at(-1);
  const isNear = event.changes?.some(({ box: [left, top, width, height] }) => x >= left && x < left + width && y >= top && y < top + height);
  return isNear ? geometryOf(event)?.primitiveAt(x, y) : null;
}

function picked() {
  if (picking.index !== chosen || picking.pixel !== pixel) {
    const atPixel = primitiveAtPixel(events[chosen]);
    picking = { index: chosen, pixel, atPixel, primitive: atPixel };
  }
  return picking;
}

function pick(primitive) {
  Object.assign(picked(), { primitive, page: undefined });
  showTab("Vertices");
  showOutline();
}

function showOutline() {
  const { primitive } = picked(), event = events[chosen];
  const points = primitive && event.targets.includes(target) && geometryOf(event)?.outline(primitive) || [];
  byId("outline").setAttribute("viewBox", `-0.5 -0.5 ${canvas.width} ${canvas.height}`);
  byId("outline").firstChild.setAttribute("points", [...points, ...points.slice(0, 1)].join(" "));
}

function pixelLink(event) {
  const { atPixel } = picked();
  return atPixel && event.vertices && element("p", { id: "at-pixel" }, `At pixel (${pixel.x}, ${pixel.y}): `, link(primitiveText(event, atPixel), () => pick(atPixel)));
}

function elementContent({ semantic, type }, values) {
  if (!values) return ["not set"];
  if (!PACKED_TYPES.has(type)) return [values.map(value => floatText(value, 6)).join(", ")];
  const [packed] = values, hex = `0x${packed.toString(16).padStart(8, "0").toUpperCase()}`;
  return type === "D3DCOLOR" && !semantic.startsWith("blend") ? [swatch([packed >> 16 & 255, packed >> 8 & 255, packed & 255]), ` ${hex}`] : [hex];
}

function placeContent(place) {
  if (!place) return ["not stored"];
  const [x, y, z, w] = place;
  return [w <= 0 ? "behind the camera" : `${(x / w).toFixed(1)}, ${(y / w).toFixed(1)}, ${(z / w).toFixed(4)}`];
}

// Each has a name, a note under it, and the content of its cell for a slot.
function vertexColumns(geometry, instance) {
  const { format } = geometry, namesStreams = format.elements.some(each => each.stream);
  const columns = present([
    ["vertex", "", slot => [geometry.numbers[geometry.rows[slot]]]],
    geometry.places && !format.pretransformed && ["on screen", "x, y, depth", slot => placeContent(geometry.place(slot, instance))],
    geometry.weights && ["matrices", "number × weight", slot => [geometry.blend(slot).map(([number, weight]) => `${number}×${floatText(weight, 3)}`).join(", ")]],
    ...format.elements.map(each => [
      each.semantic, `${each.type} at ${namesStreams ? `stream ${each.stream}, ` : ""}byte ${each.offset}`,
      slot => elementContent(each, geometry.values(each, slot, instance)),
    ]),
  ]);
  return columns.map(([name, note, content], n) => ({
    head: () => element("th", "", name, element("small", "", note)),
    cell: slot => element("td", "", ...(geometry.rows[slot] >= 0 ? content(slot) : [n ? "" : "past the end"])),
  }));
}

function matrixRows(event, geometry, slots) {
  const numbers = geometry.weights ? slots.filter(slot => geometry.rows[slot] >= 0).flatMap(slot => geometry.blend(slot).map(([number]) => number)) : [0];
  const transforms = new Map(sectionsOf(event).get("Transforms"));
  return [...new Set(numbers)].sort((a, b) => a - b).map(number => {
    const name = number ? `D3DTS_WORLDMATRIX(${number})` : "D3DTS_WORLD";
    return { name, value: transforms.get(name) ?? "identity" };
  });
}

function primitiveSection(event, geometry, primitive) {
  const slots = geometry.slotsOf(primitive.number), columns = vertexColumns(geometry, primitive.instance);
  const isPlacedByMatrices = !geometry.format.pretransformed && !geometry.format.shaded;
  return element("section", { id: "primitive" },
    element("h2", "", capitalised(primitiveText(event, primitive)), primitive === picked().atPixel && `, at pixel (${pixel.x}, ${pixel.y})`),
    element("table", "corners", ...columns.map(column => element("tr", "", column.head(), ...slots.map(column.cell)))),
    isPlacedByMatrices && pairs(matrixRows(event, geometry, slots)),
    geometry.format.shaded && element("p", "", link("The vertex shader's constants", () => showTab("Constants"))));
}

function numberField(id, label, value, count, choose) {
  const onchange = ({ target: { valueAsNumber } }) => Number.isInteger(valueAsNumber) && choose(Math.max(0, Math.min(count - 1, valueAsNumber)));
  return element("label", "", `${label} `, element("input", { id, type: "number", min: 0, max: count - 1, value, onchange }));
}

function pager(event, geometry, page, { instance = 0, number }) {
  const total = geometry.rows.length, first = page * PAGE_LENGTH, end = Math.min(total, first + PAGE_LENGTH);
  const turn = (id, text, to, disabled) => Object.assign(link(text, () => {
    picked().page = to;
    showDetails();
  }), { id, disabled });
  return element("div", "pager",
    element("span", { id: "page", className: "faint" }, `${total > PAGE_LENGTH ? `${first + 1}–${end} of` : "All"} ${total.toLocaleString("en")}, in the order of drawing`),
    total > PAGE_LENGTH && turn("earlier", "‹ Earlier", page - 1, !page), total > PAGE_LENGTH && turn("later", "Later ›", page + 1, end === total),
    numberField("go-to", capitalised(primitiveWord(event)), number ?? "", geometry.count, to => pick({ instance, number: to })),
    event.vertices.instances && numberField("instance", "Instance", instance, geometry.instances, to => pick({ instance: to, number: number ?? 0 })));
}

function formatText({ vertices, arguments: given }) {
  const { name, streams } = pool[vertices.format], { instances, storedInstances } = vertices;
  return [
    name,
    ...Object.entries(streams).map(([number, { stride, offset, divisor }]) => `stream ${number}: stride ${stride}, offset ${offset}${divisor ? ", instance data" : ""}`),
    ...pool[given].filter(([argument]) => /^(start|base)/i.test(argument)).map(pair => pair.join(" ")),
    ...(instances ? [`${counted(instances, "instance")}${storedInstances < instances ? `, of which the page holds ${storedInstances}` : ""}`] : []),
  ].join("; ");
}

function vertexPanel(event) {
  const geometry = geometryOf(event), format = faint(`${formatText(event)}.`);
  if (!geometry) return [format, faint(event.vertices.note)];
  const { primitive, page: turned } = picked(), own = primitive ? geometry.slotsOf(primitive.number) : [], instance = primitive?.instance ?? 0;
  const page = turned ?? Math.floor(Math.max(0, ...own) / PAGE_LENGTH), columns = vertexColumns(geometry, instance);
  const rows = Array.from({ length: Math.min(PAGE_LENGTH, geometry.rows.length - page * PAGE_LENGTH) }, (_, n) => {
    const slot = page * PAGE_LENGTH + n, number = geometry.primitiveOf(slot), isFirst = !n || number !== geometry.primitiveOf(slot - 1);
    return element("tr", { className: own.includes(slot) ? "chosen" : "", onclick: () => getSelection().isCollapsed && pick({ instance, number }) },
      element("td", "faint", isFirst && number), ...columns.map(column => column.cell(slot)));
  });
  return [
    primitive && primitiveSection(event, geometry, primitive), format, pager(event, geometry, page, primitive ?? {}),
    element("table", { id: "vertices" }, element("tr", "", element("th", "", primitiveWord(event)), ...columns.map(column => column.head())), ...rows),
  ];
}
