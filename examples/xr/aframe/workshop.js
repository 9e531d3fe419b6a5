/* global AFRAME, THREE */
// The lamp lights once the battery is in its socket and the switch is pressed.
const workshop = { powered: false, lit: false };

const placeOf = (element) => element.object3D.getWorldPosition(new THREE.Vector3());
const boxOf = (element) => new THREE.Box3().setFromObject(element.object3D);
const byId = (id) => document.getElementById(id);

AFRAME.registerComponent("gripper", {
  events: {
    gripdown() {
      const isNear = (thing) => placeOf(thing).distanceTo(placeOf(this.el)) < 0.15;
      this.held = [...document.querySelectorAll(".grabbable")].find(isNear);
      if (this.held) this.el.object3D.attach(this.held.object3D);
    },
    gripup() {
      if (this.held) this.el.sceneEl.object3D.attach(this.held.object3D);
      this.held = undefined;
      workshop.powered = placeOf(byId("battery")).distanceTo(placeOf(byId("socket"))) < 0.15;
    },
  },
});

AFRAME.registerComponent("weight", {
  tick(_, milliseconds) {
    const [{ object3D }, seconds] = [this.el, milliseconds / 1000];
    const [box, { x, y, z }] = [boxOf(this.el), object3D.position];
    if (object3D.parent !== this.el.sceneEl.object3D || box.isEmpty()) return void (this.speed = 0);
    const isUnder = ({ min, max }) => x > min.x && x < max.x && z > min.z && z < max.z && max.y <= y;
    const tops = [...document.querySelectorAll(".surface")].map(boxOf).filter(isUnder).map((it) => it.max.y);
    const height = box.min.y - Math.max(...tops);
    this.speed = height > 0.001 ? (this.speed ?? 0) + 9.8 * seconds : 0;
    if (this.speed) object3D.position.y -= Math.min(this.speed * seconds, height);
  },
});

AFRAME.registerComponent("light-switch", {
  events: {
    click() {
      workshop.lit = workshop.powered;
      byId("lamp").setAttribute("color", workshop.lit ? "#ffff00" : "#444");
    },
  },
});

AFRAME.registerComponent("stick-walking", {
  init() {
    this.push = new THREE.Vector3();
    byId("left").addEventListener("thumbstickmoved", ({ detail }) => this.push.set(detail.x, 0, detail.y));
  },
  tick(_, milliseconds) {
    const way = this.push.clone().applyQuaternion(byId("head").object3D.quaternion).setY(0);
    this.el.object3D.position.addScaledVector(way, milliseconds / 500);
  },
});
