// One CommonJS build serves `import` and `require`, so both see the same interned registers. Rollup, unlike
// esbuild, writes exports as plain properties and not as getters, which lets V8 inline calls between chunks.
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import json from '@rollup/plugin-json';
import esbuild, { minify } from 'rollup-plugin-esbuild';

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const processors = readdirSync('generated/entries')
  .filter((file) => file.endsWith('.ts'))
  .map((file) => [`entries/${file.slice(0, -3)}`, `generated/entries/${file}`]);

const generations = readdirSync('generated').filter((name) => name.startsWith('gfx'));

/** Rollup splits code only at `import()`. This lets the source ask for a part with `require`, and get it at once. */
const synchronousParts = {
  name: 'synchronous-parts',
  transform: (code) => code.replaceAll('require(".', 'import(".'),
  renderDynamicImport({ moduleId }) {
    return readFileSync(moduleId, 'utf8').includes("require('.") ? { left: 'require(', right: ')' } : null;
  },
};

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
    synchronousParts,
    // Less text to scan at start-up. Names stay, for stack traces and profiles.
    minify({ minify: false, minifyWhitespace: true, lineLimit: 200, sourceMap: false }),
    {
      name: 'dist',
      renderStart: ({ dir }) => rmSync(dir, { recursive: true, force: true }),
      writeBundle({ dir }) {
        chmodSync(`${dir}/amdgpu-mc.js`, 0o755);
        cpSync('generated/engine/engine.wasm', `${dir}/engine/engine.wasm`);
        for (const name of generations) cpSync(`generated/${name}/engine-tables.bin`, `${dir}/engine/${name}.bin`);
      },
    },
  ],
  onwarn(warning) {
    throw new Error(warning.message);
  },
  output: {
    dir: 'dist',
    format: 'cjs',
    chunkFileNames: '[name]-[hash].js',
    generatedCode: 'es2015',
    hoistTransitiveImports: false,
    dynamicImportInCjs: false,
    externalLiveBindings: false,
  },
};
