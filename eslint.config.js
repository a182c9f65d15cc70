import js from "@eslint/js";
import globals from "globals";

// The helper joins the page's modules itself (helper/report/page/bundle.h) and reads only these forms.
const BEYOND_THE_BUNDLER = [
  "ImportDefaultSpecifier",
  "ImportNamespaceSpecifier",
  "ImportExpression",
  "ImportDeclaration[specifiers.length=0]",
  "ExportDefaultDeclaration",
  "ExportAllDeclaration",
  "ExportSpecifier",
  "ExportNamedDeclaration > FunctionDeclaration[async=true]",
  "ExportNamedDeclaration > VariableDeclaration[kind!='const']",
].map((selector) => ({ selector, message: "The helper's bundler cannot read this form." }));

const PARSES_MARKUP = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe"].map((property) => ({
  property,
  message: "Users' text must stay text: build elements with dom.js.",
}));

export default [
  { ignores: ["build*/"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  {
    files: ["templates/report/**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-console": "error",
      "no-restricted-properties": ["error", ...PARSES_MARKUP],
      "no-restricted-syntax": ["error", ...BEYOND_THE_BUNDLER],
    },
  },
  // Browser tests hand functions to the page, so they see both worlds.
  {
    files: ["tests/**/*.{js,mjs,cjs}"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
