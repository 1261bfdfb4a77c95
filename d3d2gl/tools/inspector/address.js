// What is chosen goes into the page's address, so that it outlives a reload, and a new recording under the same name.

const ADDRESS_DELAY = 100; // Browsers refuse a flood of changes.
const examinedText = recording.pixels.join(" ");
let addressTimer;

function saveAddress() {
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => {
    const fields = {
      call: chosen + 1, tab, surface: target, view: byId("view").value, filter: byId("filter").value,
      pixel: markedPixel() ? `${pixel.x},${pixel.y}` : "", examined: examinedText,
    };
    history.replaceState(null, "", `#${new URLSearchParams(Object.entries(fields).filter(([, value]) => value !== ""))}`);
  }, ADDRESS_DELAY);
}

// Returns whether the address names a call. With a new --pixel, the page opens at that pixel instead.
function followAddress() {
  const fields = new URLSearchParams(location.hash.slice(1)), index = Number(fields.get("call")) - 1, surface = Number(fields.get("surface"));
  if (!events[index] || (examinedText && fields.get("examined") !== examinedText)) return false;
  if (Object.hasOwn(TABS, fields.get("tab"))) tab = fields.get("tab");
  byId("view").value = fields.get("view");
  byId("view").value ||= "after";
  byId("filter").value = fields.get("filter") ?? "";
  applyFilter();
  select(index);
  if (fields.has("surface") && targets[surface]) chooseTarget(surface);
  const [x, y] = (fields.get("pixel")?.match(/^(\d+),(\d+)$/) ?? []).slice(1).map(Number);
  if (x < targets[target]?.width && y < targets[target].height) markPixel(x, y);
  paint();
  return true;
}
