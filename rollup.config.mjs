// One CommonJS build serves `import` and `require`, so both see the same interned registers. Rollup, unlike
// esbuild, writes exports as plain properties and not as getters, which lets V8 inline calls between chunks.
import { chmodSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import json from '@rollup/plugin-json';
import esbuild, { minify } from 'rollup-plugin-esbuild';

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const processors = readdirSync('generated/entries')
  .filter((file) => file.endsWith('.ts'))
  .map((file) => [`entries/${file.slice(0, -3)}`, `generated/entries/${file}`]);

export default {
  input: {
    index: 'src/index.ts',
    inspect: 'src/inspect/index.ts',
    'amdgpu-mc': 'src/cli/main.ts',
    ...Object.fromEntries(processors),
  },
  external: (id) => id.startsWith('node:') || id in dependencies,
  plugins: [
    json(),
    esbuild({ target: 'es2022', sourceMap: false }),
    // Less text to scan at start-up. Names stay, for stack traces and profiles.
    minify({ minify: false, minifyWhitespace: true, lineLimit: 200, sourceMap: false }),
    {
      name: 'dist',
      renderStart: ({ dir }) => rmSync(dir, { recursive: true, force: true }),
      writeBundle: ({ dir }) => chmodSync(`${dir}/amdgpu-mc.js`, 0o755),
    },
  ],
  onwarn(warning) {
    if (warning.code !== 'CIRCULAR_DEPENDENCY') throw new Error(warning.message);
  },
  output: {
    dir: 'dist',
    format: 'cjs',
    chunkFileNames: 'chunks/[name]-[hash].js',
    generatedCode: 'es2015',
    hoistTransitiveImports: false,
    dynamicImportInCjs: false,
    externalLiveBindings: false,
  },
};
