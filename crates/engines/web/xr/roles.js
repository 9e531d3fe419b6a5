// What a scene says that its things are for. These only guide `explore` and `place`.

export const ROLE_FIELDS = ["selectable", "grabbable", "receives", "hollow", "worn", "parent"];
const SELECTABLE = /clickable|selectable|button/i;
const GRABBABLE = /grab+able|draggable|pickup|pickable|holdable|movable|throwable/i;
const RECEIVES = /drop+able|drop-?(zone|target)|socket|slot|snap-?(zone|point)|receptacle/i;

const isTracked = ({ components = {} }) => Object.keys(components).some((name) => /^(camera$|tracked-controls|hand-controls|laser-controls)/.test(name));

/** Whether this is the camera or a controller. */
export const isDevice = (object) =>
  object.isCamera || "hasLinearVelocity" in object || "inputState" in object || (object.el?.object3D === object && isTracked(object.el));

export const isOnDevice = (object) => Boolean(object) && (isDevice(object) || isOnDevice(object.parent));

const isOpaque = ({ material }) => material.visible !== false && !material.wireframe && !(material.transparent && material.opacity < 1);

/** `owners` gives the thing that each object is. */
export function rolesOf({ object, element, meshes }, owners, devices) {
  const marks = element
    ? [...Object.keys(element.components), ...element.classList, ...Object.keys(element.dataset)]
    : Object.keys(object.userData).filter((key) => object.userData[key]);
  const has = (pattern) => marks.some((mark) => pattern.test(mark));
  let above = object.parent;
  while (above && !owners.has(above)) above = above.parent;
  return {
    selectable: has(SELECTABLE) || Boolean(element && (devices.pressable.has(element) || element.onclick)),
    grabbable: has(GRABBABLE),
    receives: has(RECEIVES) || Boolean(element?.ondrop),
    hollow: !(meshes.length === 1 && meshes[0].visible && object.visible && isOpaque(meshes[0]) && !meshes[0].geometry.parameters?.openEnded),
    worn: isOnDevice(object),
    parent: owners.get(above)?.id,
  };
}
