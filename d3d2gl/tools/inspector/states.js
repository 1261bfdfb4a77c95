// The State tab.

let showsDefaults = false;

const sectionsOf = event => new Map(event.states.map(number => pool[number]));

function statePanel(event, index) {
  const sections = sectionsOf(event), before = sectionsOf(events.slice(0, index).findLast(earlier => earlier.states) ?? event);
  const defaults = showsDefaults ? pool[event.defaults] : {}, used = [], unused = [];
  for (const title of new Set([...Object.keys(defaults), ...sections.keys()])) {
    const earlier = new Map(before.get(title)), idle = new Set(pool[event.unused]?.[title]);
    const rows = new Map(defaults[title]?.map(([name, value]) => [name, { name, value, className: earlier.has(name) ? "fresh" : "default" }]));
    sections.get(title)?.forEach(([name, value, standard], place) => rows.set(name, {
      name, value, className: earlier.get(name) === value ? "" : "fresh", title: standard && `Default: ${standard}`, isIdle: idle.has(place),
    }));
    for (const [isIdle, own] of Map.groupBy(rows.values(), row => Boolean(row.isIdle))) (isIdle ? unused : used).push([title, own]);
  }
  const tables = found => found.flatMap(([title, rows]) => [element("h2", "", title), pairs(rows)]);
  const toggle = () => {
    showsDefaults = !showsDefaults;
    showDetails();
  };
  return [
    element("label", "option", element("input", { id: "defaults", type: "checkbox", checked: showsDefaults, onchange: toggle }), " Show defaults too"),
    faint(sections.size ? "Blue: changed since the last draw." : "Every state has its default."), ...tables(used),
    unused.length > 0 && Object.assign(foldable("Set, but not used by this draw", false, () => tables(unused)), { id: "unused" }),
  ];
}
