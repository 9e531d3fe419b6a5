import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/vendor/", "**/*.min.js", "**/godot/", "**/python/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser }, rules: { eqeqeq: "error" } },
  { files: ["**/browser/**", "**/*.mjs"], languageOptions: { globals: globals.node } },
];
