import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target", "dist", "packages", "test-results"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["www/**"], languageOptions: { globals: { ...globals.browser, ...globals.worker } } },
  // A test runs in Node.js, and hands functions to the page to run there.
  { files: ["tests/**", "tools/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
