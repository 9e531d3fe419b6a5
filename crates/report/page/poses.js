// An XR player's head and hands, and the rays along which they point.

const POSED_PARTS = ["head", "left", "right"];
/** In metres, for a ray that meets nothing. */
const OPEN_RAY = 1;

export function isPosed({ own }) {
  return own.has("me.head.yaw");
}

/** Each part that has a place at `step`. A yaw of 0 faces -z, and a greater one turns left. */
export function posesAt({ own, onMap }, step) {
  return POSED_PARTS.flatMap((name) => {
    const at = (field) => own.get(`me.${name}.${field}`)?.at(step) ?? null;
    const [from, [yaw, pitch]] = [[..."xyz"].map(at), ["yaw", "pitch"].map((it) => (at(it) * Math.PI) / 180)];
    if (from.includes(null)) return [];
    const way = [-Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch), -Math.cos(yaw) * Math.cos(pitch)];
    const to = from.map((it, axis) => it + way[axis] * (at("distance") ?? OPEN_RAY));
    return [{ name, from: onMap(from), to: onMap(to), hits: at("distance") !== null, isPressed: Boolean(at("trigger") || at("squeeze")) }];
  });
}
