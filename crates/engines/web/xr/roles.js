// What a scene says that its things are for.

import { boxAround } from "../geometry.js";

export const ROLE_FIELDS = ["selectable", "grabbable", "stretchable", "draggable", "receives", "hollow", "fixed", "solid", "worn", "parent", "family"];
const SELECTABLE = /clickable|selectable|button/i;
const GRABBABLE = /(grab+able|pick-?(up-?)?able|pick-?up|holdable|throwable|carryable)(-?(object|item))?$|^(can-?)?grab$/i;
const RECEIVES = /drop+able|drop-?(zone|target)|socket|slot|snap-?(zone|point)|receptacle|basket/i;
const FIXED = /constraint|joint|hinge|lever|slider|drawer|door/i;
const SOLID = /^((dynamic|static|ammo|physx)-)?body$/;
const LOCKED = /^(is-?)?(locked|disabled)$/i;
/** Components that say how a thing looks, and nothing of what it is for. */
const LOOKS = /^(position|rotation|scale|visible|geometry|material|shadow|text|gltf-model|obj-model|animation|sound|light)(__|$)/;
const TALLEST_SOCKET = 0.6;

const isTracked = ({ components = {} }) => Object.keys(components).some((name) => /^(camera$|tracked-controls|hand-controls|laser-controls)/.test(name));
const elementOf = (object) => (object.el?.object3D === object ? object.el : undefined);

/** Whether this is the camera or a controller. */
export const isDevice = (object) => object.isCamera || "hasLinearVelocity" in object || "inputState" in object || isTracked(elementOf(object) ?? {});

export const isOnDevice = (object) => Boolean(object) && (isDevice(object) || isOnDevice(object.parent));

export const isOpaque = ({ material }) => material.visible !== false && !material.wireframe && !(material.transparent && material.opacity < 1);

function marksOf(object) {
  const element = elementOf(object);
  if (!element) return Object.keys(object.userData).filter((key) => object.userData[key]);
  const isOn = (name) => {
    const { enabled, locked, target } = element.components[name].data ?? {};
    // A physics engine holds a thing by a constraint to the hand, which says nothing of the thing.
    return enabled !== false && locked !== true && !isOnDevice(target?.object3D);
  };
  const flags = Object.keys(element.dataset).filter((key) => element.dataset[key] !== "false");
  // A component that no script has registered is only an attribute.
  const attributes = element.getAttributeNames().filter((name) => GRABBABLE.test(name) && !name.startsWith("data-") && !element.components[name]);
  return [...Object.keys(element.components).filter(isOn), ...element.classList, ...flags, ...attributes];
}

export const isGrabbable = (object) => marksOf(object).some((mark) => GRABBABLE.test(mark));

/** Whether things go into it, and not onto it. */
function isHollow({ object, meshes, box: [x, y, z, , height] }, known) {
  const isLid = (mesh) => {
    const own = boxAround(mesh, [mesh], known);
    const isAtTop = [x, y + height / 2, z].every((value, axis) => Math.abs(value - own[axis]) <= own[axis + 3] / 2 + 0.005);
    return isAtTop && mesh.visible && isOpaque(mesh) && !mesh.geometry.parameters?.openEnded;
  };
  return !object.visible || !meshes.some(isLid);
}

/** `owners` gives the thing that each object is. */
export function rolesOf(thing, owners, devices, known) {
  const [{ object, element, box, kind }, marks] = [thing, marksOf(thing.object)];
  const has = (pattern) => marks.some((mark) => pattern.test(mark));
  const isLocked = has(LOCKED) || Boolean(element?.states.some((it) => LOCKED.test(it)));
  const grabbable = has(GRABBABLE) && !isLocked;
  const receives = has(RECEIVES) || Boolean(element?.ondrop) || (RECEIVES.test(thing.id) && !grabbable);
  const traits = marks.filter((it) => !LOOKS.test(it)).sort();
  let above = object.parent;
  while (above && !owners.has(above)) above = above.parent;
  return {
    selectable: has(SELECTABLE) || Boolean(element && (devices.pressable.has(element) || element.onclick)),
    grabbable,
    stretchable: has(/^stretchable$/),
    draggable: has(/^draggable$/),
    receives,
    hollow: has(/^drop+able/) || (receives && box[4] <= TALLEST_SOCKET) || isHollow(thing, known),
    fixed: has(FIXED),
    solid: has(SOLID) || undefined,
    worn: isOnDevice(object),
    parent: owners.get(above)?.id,
    family: isLocked ? "" : [...(/^(entity|Mesh|Group|Object3D)$/.test(kind) ? [] : [kind]), ...traits].join(" "),
  };
}
