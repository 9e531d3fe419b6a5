/* global AFRAME, IWER, THREE */
// The two players that `explore` is compared with. They share nothing with Playproof but the WebXR
// runtime, and their hands go anywhere. It runs before the page's own scripts.
{
  const STEP = 1000 / 60;
  const [callbacks, intervals, realFrame] = [new Map(), [], requestAnimationFrame.bind(window)];
  let [now, last, isDriven] = [0, 0, false];
  performance.now = () => now;
  window.requestAnimationFrame = (callback) => (callbacks.set(++last, callback), last);
  window.cancelAnimationFrame = (id) => callbacks.delete(id);
  const realInterval = setInterval;
  window.setInterval = (callback, delay) => (delay === 50 ? intervals.push(callback) : realInterval(callback, delay));
  for (const name of ["drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced", "clear"]) WebGL2RenderingContext.prototype[name] = () => {};

  const frame = () => {
    now += STEP;
    const due = [...callbacks.values()];
    callbacks.clear();
    for (const callback of [...due, ...intervals]) {
      try {
        callback(now);
      } catch {
        // A scene's errors are not what is counted.
      }
    }
  };
  const frames = (count) => Array.from({ length: count }, frame);
  const idle = () => isDriven || (frame(), realFrame(idle));
  realFrame(idle);
  navigation.addEventListener("navigate", (event) => event.preventDefault());

  for (const layout of Object.values(IWER.metaQuest3.controllerConfig.layout)) layout.gripOffsetMatrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
  const device = new IWER.XRDevice(IWER.metaQuest3, { stereoEnabled: false });
  device.installRuntime({ forceInstall: true });
  const { left, right } = device.controllers;
  const vector = (x, y, z) => new THREE.Vector3(x, y, z);
  const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
  const USABLE = ["hoverable", "grabbable", "stretchable", "draggable", "droppable", "clickable"];
  const things = () => [...document.querySelectorAll("a-scene *")]
    .filter((it) => it.object3D && it.getObject3D("mesh") && (it.onclick || USABLE.some((name) => it.components[name])));
  const boxOf = (thing) => new THREE.Box3().setFromObject(thing.getObject3D("mesh"));
  const centreOf = (thing) => boxOf(thing).getCenter(vector());

  window.enter = async () => {
    while (!window.AFRAME?.scenes[0]?.renderStarted) await pause(50);
    const [scene] = AFRAME.scenes;
    await scene.enterVR();
    await pause(1500);
    scene.renderer.render = (world) => world.updateMatrixWorld();
    isDriven = true;
    frames(120);
  };

  function pose(hand, at, mark) {
    hand.position.set(at.x, at.y, at.z);
    const turn = mark ? new THREE.Quaternion().setFromUnitVectors(vector(0, 0, -1), mark.clone().sub(at).normalize()) : new THREE.Quaternion();
    hand.quaternion.set(turn.x, turn.y, turn.z, turn.w);
  }

  /** Moves a hand in a straight line, slowly enough for colliders that look only now and then. */
  function glide(hand, from, to, marks = []) {
    for (let step = 0; step <= 8; step++) {
      pose(hand, from.clone().lerp(to, step / 8), marks[0]?.clone().lerp(marks[1], step / 8));
      frames(3);
    }
    frames(6);
  }

  const press = (hand, button, value) => (hand.updateButtonValue(button, value), frames(6));
  const OFFSETS = [[0, 0, 0], [0, 0, 0.4], [0, 0.4, 0], [0.4, 0, 0]];
  const SIDES = [[0, 0.2, 1], [0, 0.2, -1], [1, 0.2, 0], [0, 1, 0.1]];
  const pointsIn = (thing) => OFFSETS.map((it) => vector(...it).multiply(boxOf(thing).getSize(vector())).add(centreOf(thing)));

  /** Tries everything on every thing, from a scene that is put back each time. */
  window.script = () => {
    const all = things();
    const homes = all.map(({ object3D: it }) => [it.position.clone(), it.quaternion.clone(), it.scale.clone()]);
    const reset = () => {
      for (const hand of [left, right]) {
        for (const button of ["squeeze", "trigger"]) hand.updateButtonValue(button, 0);
        frames(1);
        pose(hand, vector(hand === left ? -4 : 4, 5, 4));
      }
      frames(8);
      all.forEach(({ object3D: it, body }, place) => {
        [it.position, it.quaternion, it.scale].forEach((own, part) => own.copy(homes[place][part]));
        if (body) [body.position.copy(it.position), body.quaternion.copy(it.quaternion), body.velocity.setZero(), body.angularVelocity.setZero()];
      });
      frames(8);
    };
    /** Each way takes hold, and gives where the hand is and what it points at. */
    const waysTo = (thing) => [right, left].flatMap((hand) => ["squeeze", "trigger"].flatMap((button) => [0, 1, 2, 3, 4, 5, 6, 7].map((way) => () => {
      reset();
      const mark = way < 4 ? undefined : centreOf(thing);
      const at = mark ? vector(...SIDES[way - 4]).multiplyScalar(0.4 + boxOf(thing).getSize(vector()).length() / 2).add(mark) : pointsIn(thing)[way];
      glide(hand, mark ? at : vector(0, 0.3, 1.2).add(at), at, mark && [mark, mark]);
      press(hand, button, 1);
      return { hand, button, at, mark, isHeld: thing.is("grabbed") || thing.is("dragged") };
    })));
    const hasNews = (play) => {
      const count = window.heard.size;
      play();
      return window.heard.size > count;
    };
    for (const thing of all) {
      const take = waysTo(thing).find((way) => {
        const { hand, button, at, mark, isHeld } = way();
        const up = (it) => vector(0, 0.2, 0).add(it);
        if (isHeld) glide(hand, at, up(at), mark && [mark, up(mark)]);
        press(hand, button, 0);
        return isHeld;
      });
      if (!take) continue;
      for (const target of all.filter((it) => it !== thing && it.components.droppable)) {
        OFFSETS.some((_, place) => hasNews(() => {
          const { hand, button, at, mark } = take();
          const to = pointsIn(target)[place];
          glide(hand, at, mark ? at.clone().sub(mark).add(to) : to, mark && [mark, to]);
          press(hand, button, 0);
        }));
      }
      const { hand, button, at, mark } = take();
      const [other, beside] = [hand === right ? left : right, (metres) => vector(-metres, 0, 0).add(at)];
      glide(other, mark ? beside(0.06) : vector(0, 0.3, 1.2).add(at), beside(0.06), mark && [mark, mark]);
      press(other, button, 1);
      glide(other, beside(0.06), beside(0.1), mark && [mark, mark]);
      glide(other, beside(0.1), beside(0.06), mark && [mark, mark]);
    }
    return [...window.heard];
  };

  /** Each hand goes from one random pose near the things to the next, at 1.5 m/s and 360° a second, and works a button twice a second. */
  window.wander = (seed, count) => {
    let state = seed * 7919;
    const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
    const room = things().reduce((all, it) => all.union(boxOf(it)), new THREE.Box3()).expandByScalar(0.3);
    const somewhere = () => vector(random(), random(), random()).multiply(room.getSize(vector())).add(room.min);
    const hands = [left, right].map((hand) => ({ hand, at: somewhere(), to: somewhere(), turn: new THREE.Quaternion(), wanted: new THREE.Quaternion(), down: {} }));
    for (let played = 0; played < count; played++) {
      for (const { hand, at, to, turn, wanted, down } of hands) {
        if (at.distanceTo(to) < 0.025) {
          to.copy(somewhere());
          wanted.setFromUnitVectors(vector(0, 0, -1), somewhere().sub(to).normalize());
        }
        at.add(to.clone().sub(at).clampLength(0, 0.025));
        turn.rotateTowards(wanted, Math.PI / 30);
        hand.position.set(at.x, at.y, at.z);
        hand.quaternion.set(turn.x, turn.y, turn.z, turn.w);
        const button = random() < 0.5 ? "squeeze" : "trigger";
        if (random() < 1 / 30) hand.updateButtonValue(button, Number((down[button] = !down[button])));
      }
      frame();
    }
    return [...window.heard];
  };
}
