// Prints each interaction that the scene itself has seen, once. Every player is judged by this.
{
  const heard = (window.heard = new Set());
  const before = { grabbed: new Map(), stretched: new Map() };
  const nameOf = (element) => element.id || `${element.localName}-${[...document.querySelectorAll("a-scene *")].indexOf(element)}`;
  const hear = (verb, ...elements) => {
    const line = [verb, ...elements.map(nameOf)].join(" ");
    if (!heard.has(line)) console.log(`heard in ${location.pathname}: ${line}`);
    heard.add(line);
  };
  const on = (type, listen) => document.addEventListener(type, ({ target, detail }) => target.object3D && listen(target, detail), true);
  const measures = { grabbed: (it) => it.object3D.position, stretched: (it) => it.object3D.scale };

  on("stateadded", (element, state) => {
    if (state === "hovered") hear("hover", element);
    if (state === "clicked") hear("click", element);
    before[state]?.set(element, measures[state](element).clone());
  });
  on("stateremoved", (element, state) => before[state]?.delete(element));
  on("click", (element) => element.onclick && hear("click", element));
  on("drag-drop", (element, detail) => detail.on && detail.dropped === element && hear("drop", element, detail.on));
  // A grab counts once the thing has moved, and a stretch once its size has changed.
  setInterval(() => {
    for (const [state, verb] of [["grabbed", "grab"], ["stretched", "stretch"]]) {
      for (const [element, first] of before[state]) if (measures[state](element).distanceTo(first) > 0.05) hear(verb, element);
    }
  }, 50);
}
