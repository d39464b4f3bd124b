const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
  js.configs.recommended,
  {
    languageOptions: {
      ecmaVersion: 2020,
      globals: { ...globals.browser, HTMLWidgets: "readonly" },
    },
    rules: {
      complexity: ["error", 15],
      eqeqeq: "error",
      "max-len": ["error", 80],
      "no-eval": "error",
      // A variable's name must stay text.
      "no-restricted-properties": [
        "error",
        { property: "innerHTML" },
        { property: "insertAdjacentHTML" },
      ],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  { files: ["scripts/**"], languageOptions: { sourceType: "commonjs" } },
  { files: ["scripts/**"], languageOptions: { globals: globals.node } },
];
