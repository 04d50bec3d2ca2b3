// Run from the folder above, because ESLint does not look outside its working directory.
import js from '@eslint/js';
import globals from 'globals';

const MARKUP_SINKS =
  '/^(innerHTML|outerHTML|insertAdjacentHTML|setHTMLUnsafe|parseHTMLUnsafe|createContextualFragment|srcdoc|DOMParser)$/';
const message = "Users' text must reach the page as text. Build elements with h() from dom.js.";

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: 'error',
      'max-lines': ['error', 499],
      'no-eval': 'error',
      'no-implied-eval': 'error',
      'no-new-func': 'error',
      'no-var': 'error',
      'prefer-const': ['error', { destructuring: 'all' }],
    },
  },
  {
    files: ['web/**'],
    languageOptions: { globals: globals.browser },
    rules: {
      'no-console': 'error',
      'no-restricted-syntax': [
        'error',
        { selector: `Identifier[name=${MARKUP_SINKS}]`, message },
        { selector: `Literal[value=${MARKUP_SINKS}]`, message },
        {
          selector: 'MemberExpression[object.name="document"][property.name=/^write(ln)?$/]',
          message,
        },
      ],
    },
  },
  {
    files: ['web-tests/**'],
    // Functions given to `page.evaluate` run in the browser.
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
