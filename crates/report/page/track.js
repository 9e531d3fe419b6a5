// A timeline's values, which are stored as their changes.

export class Track {
  constructor({ gaps, values }, texts) {
    let step = 0;
    this.steps = gaps.map((gap) => (step += gap));
    this.values = values.map((value) => (typeof value === "string" ? texts[value] : value));
    this.isNumeric = this.values.some((it) => it !== null) && this.values.every((it) => typeof it !== "string");
  }

  /** The place of the last change at or before `step`, or -1. */
  place(step) {
    let [low, high] = [0, this.steps.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.steps[middle] <= step) low = middle + 1;
      else high = middle;
    }
    return low - 1;
  }

  at(step) {
    return this.values[this.place(step)] ?? null;
  }

  /** What it was before, if it changed at exactly this step. */
  before(step) {
    const place = this.place(step);
    return place > 0 && this.steps[place] === step ? this.values[place - 1] : undefined;
  }
}

export function range(numbers) {
  let [least, most] = [Infinity, -Infinity];
  for (const number of numbers) {
    if (number !== null) [least, most] = [Math.min(least, number), Math.max(most, number)];
  }
  return [least, most];
}

/** One agent's side of a timeline, with its tracks by name. */
export function readView(view, { texts, kinds, flat }) {
  const named = (tracks = []) => new Map(tracks.map(([name, track]) => [name, new Track(track, texts)]));
  const own = named(view.own);
  // From the game's x, y and z to across the map, down it, and up out of it.
  const onMap = ([x, y, z]) => (flat ? [x, y, z] : [x, z, y]);
  const entities = (view.entities ?? []).map(({ id, kind, size, sight, fields: stored }) => {
    const fields = named(stored);
    const axes = onMap([..."xyz"].map((name) => fields.get(name)));
    return { id, kind: kinds[kind], size: onMap(size), sight: new Track(sight, texts), fields, axes };
  });
  const series = [...own];
  for (const { id, fields } of entities) {
    for (const [name, track] of fields) {
      if (track.steps.length > 1) series.push([`entity(${JSON.stringify(id)}).${name}`, track]);
    }
  }
  const axes = view.axes?.map((name) => own.get(name));
  return {
    tiles: [],
    polygons: [],
    links: [],
    maps: [],
    ...view,
    onMap,
    own,
    entities,
    mind: named(view.mind),
    axes: axes?.every((track) => track.isNumeric) ? axes : null,
    series: series.filter(([, track]) => track.isNumeric),
  };
}

/** Where an agent or an entity was: across, down and height, or null if that is missing. */
export function positionAt({ axes }, step) {
  const position = [axes[0].at(step), axes[1].at(step), axes[2]?.at(step) ?? 0];
  return position.includes(null) ? null : position;
}
