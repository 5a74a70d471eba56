// Run from the top of the checkout: see .ci/run.

import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      // kviz/web/assets.py joins scripts line by line, so no string may run over a line's end.
      "no-multi-str": "error",
      "no-restricted-syntax": [
        "error",
        {
          selector: "TemplateElement[value.raw=/\\n/]",
          message: "Keep a template literal's text on one line.",
        },
      ],
    },
  },
];
