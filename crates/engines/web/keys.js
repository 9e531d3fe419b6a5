// A US keyboard: each key's name here, and what its events say.

const NAMED = [
  ["left", "ArrowLeft", 37], ["up", "ArrowUp", 38], ["right", "ArrowRight", 39], ["down", "ArrowDown", 40],
  ["space", "Space", 32, " "], ["return", "Enter", 13], ["escape", "Escape", 27], ["tab", "Tab", 9],
  ["backspace", "Backspace", 8], ["delete", "Delete", 46], ["insert", "Insert", 45], ["home", "Home", 36], ["end", "End", 35],
  ["page_up", "PageUp", 33], ["page_down", "PageDown", 34],
  ["left_shift", "ShiftLeft", 16, "Shift"], ["right_shift", "ShiftRight", 16, "Shift"],
  ["left_ctrl", "ControlLeft", 17, "Control"], ["right_ctrl", "ControlRight", 17, "Control"],
  ["left_alt", "AltLeft", 18, "Alt"], ["right_alt", "AltRight", 18, "Alt"],
  ["minus", "Minus", 189, "-", "_"], ["equals", "Equal", 187, "=", "+"], ["comma", "Comma", 188, ",", "<"],
  ["period", "Period", 190, ".", ">"], ["slash", "Slash", 191, "/", "?"], ["semicolon", "Semicolon", 186, ";", ":"],
  ["quote", "Quote", 222, "'", '"'], ["backquote", "Backquote", 192, "`", "~"], ["backslash", "Backslash", 220, "\\", "|"],
  ["left_bracket", "BracketLeft", 219, "[", "{"], ["right_bracket", "BracketRight", 221, "]", "}"],
];
const LETTERS = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].map((it) => [it.toLowerCase(), `Key${it}`, it.charCodeAt(0), it.toLowerCase(), it]);
const DIGITS = [...")!@#$%^&*("].map((shifted, digit) => [`${digit}`, `Digit${digit}`, 48 + digit, `${digit}`, shifted]);
const KEYPAD = DIGITS.map((_, digit) => [`keypad_${digit}`, `Numpad${digit}`, 96 + digit, `${digit}`]);
const FUNCTIONS = Array.from({ length: 12 }, (_, at) => [`f${at + 1}`, `F${at + 1}`, 112 + at]);

export const KEYS = [...NAMED, ...LETTERS, ...DIGITS, ...KEYPAD, ...FUNCTIONS]
  .map(([name, code, keyCode, key = code, shifted = key]) => ({ name, code, keyCode, key, shifted }));

const bySpelling = new Map();
const plain = (spelling) => (spelling.length > 1 ? spelling.replace(/[\s_]/g, "") : spelling).toLowerCase();
for (const key of KEYS.toReversed()) {
  for (const spelling of [key.name, key.code, key.key]) bySpelling.set(plain(spelling), key);
}
for (const [alias, name] of Object.entries({ esc: "escape", spacebar: "space", ctrl: "control", lshift: "shift", del: "delete" })) {
  bySpelling.set(alias, bySpelling.get(name));
}

/** The key with this name, `code` or `key`, in any letter case. */
export const keyNamed = (spelling) => bySpelling.get(plain(spelling));

export const keyWithCode = (keyCode) => KEYS.find((it) => it.keyCode === keyCode);

/** The key that types a character. One that this keyboard lacks comes with no code. */
export function keyTyping(character) {
  if (character === "\n") return keyNamed("return");
  const key = KEYS.find((it) => it.key === character || it.shifted === character) ?? { name: character, code: "", keyCode: 0 };
  return { ...key, key: character, shifted: character, needsShift: Boolean(key.key) && key.key !== character };
}
