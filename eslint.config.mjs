import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

/** A folder of `src/` imports only from those after it. */
const LAYERS = [
  'cli',
  'lsp',
  'service',
  'container',
  'inspect',
  'disassembler',
  'program',
  'kernel',
  'assembler',
  'analysis',
  'capabilities',
  'hazards',
  'flow',
  'object',
  'parse',
  'decode',
  'print',
  'target',
  'syntax',
  'engine',
  'core',
];

const layerRule = (layer, index) => ({
  files: [`src/${layer}/**`],
  rules: {
    'no-restricted-imports': [
      'error',
      {
        patterns: [
          {
            regex: `^(\\.\\./)+(${['codegen', 'defs', ...LAYERS.slice(0, index)].join('|')})(/|$)`,
            message: 'Imports point downwards.',
          },
          ...(['cli', 'lsp'].includes(layer)
            ? []
            : [{ regex: '^node:', message: 'The library also runs in a browser.' }]),
        ],
      },
    ],
  },
});

export default defineConfig(
  { ignores: ['dist', 'generated', 'playground/dist', 'editors/vscode/dist'] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    files: ['**/*.ts'],
    ignores: ['test/**'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  { rules: { '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }] } },
  { files: ['test/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  {
    files: ['**/*.js', '**/*.mjs', 'test/**', 'bench/worker.ts'],
    rules: { '@typescript-eslint/no-require-imports': 'off', 'no-undef': 'off' },
  },
  // What few runs need is loaded in the middle of their work, which `import()` cannot do.
  { files: ['src/**'], rules: { '@typescript-eslint/no-require-imports': ['error', { allow: ['^#', '^node:'] }] } },
  // In AssemblyScript a literal can have 64 bits.
  { files: ['engine/**'], rules: { 'no-loss-of-precision': 'off' } },
  LAYERS.map(layerRule),
);
