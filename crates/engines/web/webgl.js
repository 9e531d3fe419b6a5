// A WebGL context that draws nothing. Making a real one and compiling its shaders would take most
// of each reset. Its answers come from one real context, which is asked each question once.

import { remember } from "./patch.js";

/** They make results come in real time, or need a real context. */
const UNOFFERED = /parallel_shader|timer_query|multiview|multisampled_render/;
const oracles = new Map();

class Oracle {
  #answers = new Map();

  constructor(gl) {
    this.gl = gl;
    this.extensions = gl.getSupportedExtensions().filter((name) => !UNOFFERED.test(name));
    const members = Object.entries(Object.getOwnPropertyDescriptors(Object.getPrototypeOf(gl)));
    this.methods = members.filter(([name, it]) => typeof it.value === "function" && name !== "constructor").map(([name]) => name);
  }

  ask(method, ...args) {
    return remember(this.#answers, `${method} ${args}`, () => this.gl[method](...args));
  }

  shader({ type, source }) {
    return remember(this.#answers, `shader ${type} ${source}`, () => {
      const { gl } = this;
      const shader = gl.createShader(type);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      return { shader, isCompiled: gl.getShaderParameter(shader, gl.COMPILE_STATUS), log: gl.getShaderInfoLog(shader), links: new Map() };
    });
  }

  link({ shaders, bound }) {
    const [first, ...others] = shaders.map((it) => this.shader(it));
    const links = remember(first?.links ?? new Map(), others[0], () => new Map());
    return remember(links, JSON.stringify(bound), () => {
      const { gl } = this;
      const program = gl.createProgram();
      for (const it of first ? [first, ...others] : []) gl.attachShader(program, it.shader);
      for (const [name, place] of Object.entries(bound)) gl.bindAttribLocation(program, place, name);
      gl.linkProgram(program);
      return { program, answers: new Map() };
    });
  }
}

const OF_PROGRAMS = ["getProgramParameter", "getProgramInfoLog", "getActiveAttrib", "getActiveUniform", "getActiveUniforms",
  "getAttribLocation", "getUniformLocation", "getUniformBlockIndex", "getUniformIndices", "getActiveUniformBlockName",
  "getActiveUniformBlockParameter", "getFragDataLocation"];

/** What a method does that has no effect here. */
function idle(win, name) {
  const kind = /^create(\w+?)(OES|EXT)?$/.exec(name)?.[1];
  if (kind) return () => Object.create(win[`WebGL${kind}`]?.prototype ?? null);
  if (/^is[A-Z]/.test(name)) return (handle) => typeof handle === "object" && handle !== null;
  return name.startsWith("get") ? () => null : () => {};
}

export function undrawnContext(win, canvas, version, options) {
  const oracle = remember(oracles, version, () => {
    const gl = document.createElement("canvas").getContext(version);
    return gl && new Oracle(gl);
  });
  if (!oracle) return null;
  const { gl } = oracle;
  const [states, extensions, settings] = [new WeakMap(), new Map(), new Map()];
  const stateOf = (handle) => remember(states, handle, () => ({ source: "", shaders: [], bound: {} }));
  const methods = Object.fromEntries(oracle.methods.map((name) => [name, idle(win, name)]));
  for (const name of OF_PROGRAMS.filter((it) => it in methods)) {
    methods[name] = (handle, ...args) => {
      const { program, answers } = stateOf(handle).linked ?? oracle.link({ shaders: [], bound: {} });
      return remember(answers, `${name} ${args}`, () => gl[name](program, ...args));
    };
  }
  for (const name of ["getShaderPrecisionFormat", "getInternalformatParameter"].filter((it) => it in methods)) {
    methods[name] = (...args) => oracle.ask(name, ...args);
  }
  const extension = (name) => {
    const [real, copy] = [oracle.extensions.includes(name) ? gl.getExtension(name) : null, {}];
    for (const key in real) copy[key] = typeof real[key] === "function" ? idle(win, key) : real[key];
    return real && copy;
  };
  Object.assign(methods, {
    createShader(type) {
      const handle = Object.create(win.WebGLShader.prototype);
      stateOf(handle).type = type;
      return handle;
    },
    shaderSource: (handle, source) => void (stateOf(handle).source = source),
    getShaderSource: (handle) => stateOf(handle).source,
    getShaderParameter: (handle, name) => (name === gl.COMPILE_STATUS ? oracle.shader(stateOf(handle)).isCompiled : name === gl.SHADER_TYPE && stateOf(handle).type),
    getShaderInfoLog: (handle) => oracle.shader(stateOf(handle)).log,
    attachShader: (handle, shader) => void stateOf(handle).shaders.push(stateOf(shader)),
    bindAttribLocation: (handle, place, name) => void (stateOf(handle).bound[name] = place),
    linkProgram: (handle) => void (stateOf(handle).linked = oracle.link(stateOf(handle))),
    getSupportedExtensions: () => [...oracle.extensions],
    getExtension: (name) => remember(extensions, name, () => extension(name)),
    viewport: (...box) => void settings.set(gl.VIEWPORT, box),
    getParameter: (name) => (settings.has(name) ? win.Int32Array.from(settings.get(name)) : oracle.ask("getParameter", name)),
    getContextAttributes: () => ({ ...gl.getContextAttributes(), ...options }),
    getError: () => gl.NO_ERROR,
    checkFramebufferStatus: () => gl.FRAMEBUFFER_COMPLETE,
    fenceSync: () => ({}),
    clientWaitSync: () => gl.ALREADY_SIGNALED,
    getSyncParameter: () => gl.SIGNALED,
    makeXRCompatible: () => win.Promise.resolve(),
  });
  const kind = version === "webgl2" ? win.WebGL2RenderingContext : win.WebGLRenderingContext;
  return Object.create(Object.setPrototypeOf(methods, kind.prototype), Object.getOwnPropertyDescriptors({
    canvas,
    drawingBufferColorSpace: "srgb",
    unpackColorSpace: "srgb",
    drawingBufferFormat: gl.RGBA8,
    get drawingBufferWidth() { return canvas.width; },
    get drawingBufferHeight() { return canvas.height; },
  }));
}
