import js from "@eslint/js";
import lit from "eslint-plugin-lit";
import globals from "globals";

export default [
  { ignores: ["target"] },
  js.configs.recommended,
  lit.configs["flat/recommended"],
  { files: ["src/**"], languageOptions: { globals: globals.browser } },
  { files: ["test/**", "tools/**"], languageOptions: { globals: globals.node } },
  {
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      // Users' text stays text: nothing turns a string into markup.
      "no-restricted-imports": ["error", { patterns: ["**/unsafe-*", "**/static-html.js", "**/style-map.js"] }],
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
];
