// Telling a game's own code from its libraries: by a file's name, or inside a bundle with no source map.

const FOLDER = /(^|\/)(node_modules|bower_components|vendors?|third[-_]?party|jsm|\.vite|@vite|webpack\/(runtime|bootstrap))(\/|$)/i;
const FILE = new RegExp("(^|/)(phaser|three|aframe|pixi|babylon|p5|jquery|zepto|lodash|underscore|howler|matter|cannon|ammo|planck|"
  + "box2d|kaboom|kaplay|kontra|excalibur|melonjs|crafty|createjs|easeljs|react|vue|gsap|tween\\w*|hammer|modernizr|require|bootstrap|super-hands|"
  + "littlejs|playcanvas|dat\\.gui|lil-gui|stats|fpsmeter|orbitcontrols|gltfloader|vendor)([-.](?!game|main|app)[\\w.-]*)?\\.m?js$", "i");
/** Some games are named for their framework, as `three-in-a-row.js` is. No framework is this short. */
const SHORTEST_LIBRARY = 12_000;
/** What a bundler that doesn't minify writes above each file. */
const HEADINGS = /^[ \t]*(?:\/\/ ?(?:#region )?|\/\*\*\*\/ ")([\w@.][\w@./+-]*\/[\w@.+-]+\.[cm]?[jt]sx?)(?:":?)?$/gm;
/** Texts that a library has in its own code, and that a game which uses it doesn't. */
const LANDMARKS = new RegExp("[\"'`](THREE\\.\\w+[:.] ?\\w|__THREE_DEVTOOLS__|Phaser (CE )?v|PixiJS (Warning|Deprecation|Error)|%cPowered by Excalibur|"
  + "https://(phaser\\.io|react\\.dev/errors)|Component \"\\$\\{\\w+\\.id\\}\" requires component)", "g");
/** A longer script has its libraries in it, and no one writes a single statement that is longer than the next. */
const LONGEST_OWN = 250_000;
const LONGEST_STATEMENT = 60_000;
const LONGEST_TAIL = 120_000;

export const isLibrary = (file, length) => FOLDER.test(file)
  || (FILE.test(file) && (length > SHORTEST_LIBRARY || /[.-]min\.js$/.test(file)));

/** The stretches of a script that are the game's own, in order, each as `[start, end]`. */
export function ownStretches(text, tree) {
  const headings = [...text.matchAll(HEADINGS)];
  if (headings.some(([, file]) => FOLDER.test(file))) {
    return headings.flatMap(({ 1: file, index }, at) => (FOLDER.test(file) ? [] : [[index, headings[at + 1]?.index ?? text.length]]));
  }
  const landmarks = text.length > LONGEST_STATEMENT ? [...text.matchAll(LANDMARKS)].map((it) => it.index) : [];
  if (!landmarks.length && text.length <= LONGEST_OWN) return [[0, text.length]];
  const { parts, areModules } = partsOf(tree);
  const isForeign = (part) => landmarks.some((at) => at >= part.start && at < part.end) || (lengthOf(part) > LONGEST_STATEMENT && !isData(part));
  // A bundler puts each file after those that it imports.
  const own = areModules ? parts.filter((it) => !isForeign(it)) : parts.slice(parts.findLastIndex(isForeign) + 1);
  let left = own.reduce((sum, it) => sum + (isData(it) ? 0 : lengthOf(it)), 0);
  const isTooMuch = left > LONGEST_OWN;
  return own.filter((it) => !isTooMuch || (left -= isData(it) ? 0 : lengthOf(it)) < LONGEST_TAIL).map((it) => [it.start, it.end]);
}

const lengthOf = (node) => node.end - node.start;
const childrenOf = (node) => Object.values(node).flat().filter((it) => it?.type);
const hasCode = (node) => /Function|Class/.test(node.type) || childrenOf(node).some(hasCode);
/** A level or a picture may be as long as a library. */
const isData = (node) => lengthOf(node) > LONGEST_STATEMENT && !hasCode(node);

/** The statements inside whatever wraps a whole bundle, or else its list of modules. */
function partsOf(node) {
  const children = childrenOf(node).filter((it) => !it.directive && it.type !== "EmptyStatement");
  const isList = ["Program", "BlockStatement", "ArrayExpression", "ObjectExpression", "SequenceExpression"].includes(node.type);
  if (isList && children.length !== 1) {
    // A minifier joins the declarations of a library's last file and of the game's first.
    return { parts: children.flatMap((it) => it.declarations ?? it), areModules: /Array|Object/.test(node.type) };
  }
  return children.length ? partsOf(children.reduce((a, b) => (lengthOf(b) > lengthOf(a) ? b : a))) : { parts: [node] };
}
