import js from '@eslint/js';
import stylistic from '@stylistic/eslint-plugin';
import globals from 'globals';

export default [
  js.configs.recommended,
  {
    languageOptions: {globals: globals.browser},
    plugins: {stylistic},
    rules: {
      'eqeqeq': 'error',
      'no-shadow': 'error',
      'no-var': 'error',
      'prefer-const': 'error',
      'stylistic/max-len': ['error', 100],
      'stylistic/quotes': ['error', 'single', {avoidEscape: true}],
      'stylistic/semi': 'error',
    },
  },
];
