/* global AFRAME, THREE */
// The lamp lights once the battery is in its socket and the switch is pressed.
const workshop = { hasPower: false, isLit: false };

const placeOf = (element) => element.object3D.getWorldPosition(new THREE.Vector3());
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
      workshop.hasPower = placeOf(byId("battery")).distanceTo(placeOf(byId("socket"))) < 0.15;
    },
  },
});

AFRAME.registerComponent("light-switch", {
  events: {
    click() {
      workshop.isLit = workshop.hasPower;
      byId("lamp").setAttribute("color", workshop.isLit ? "#ffff00" : "#444");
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
