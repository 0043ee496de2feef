import js from '@eslint/js';
import globals from 'globals';

// Users' text must never be parsed as markup, and the browser's locale must change nothing.
const forbidden = (message, ...names) => names.map((property) => ({ property, message }));

export default [
  { ignores: ['**/node_modules'] },
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'prefer-const': 'error', 'no-var': 'error', 'no-eval': 'error' } },
  {
    files: ['framework/**/*.js'],
    languageOptions: { globals: globals.browser },
    rules: {
      'no-restricted-properties': ['error',
        ...forbidden('Build elements with el().', 'innerHTML', 'outerHTML', 'insertAdjacentHTML'),
        ...forbidden('Use page/format.js.', 'toLocaleString', 'localeCompare', 'toLocaleLowerCase')],
    },
  },
  { files: ['tests/**/*.js'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
