// One CommonJS build serves `import` and `require`, so both see the same interned registers. Rollup, unlike
// esbuild, writes exports as plain properties and not as getters, which lets V8 inline calls between chunks.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import json from '@rollup/plugin-json';
import { nodeResolve } from '@rollup/plugin-node-resolve';
import { transform } from 'esbuild';
import esbuild from 'rollup-plugin-esbuild';
import { parts } from './codegen/parts.mjs';
import { typedModules } from './codegen/typed-modules.mjs';

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const processors = readdirSync('generated/entries')
  .filter((file) => file.endsWith('.ts'))
  .map((file) => [`entries/${file.slice(0, -3)}`, `generated/entries/${file}`]);
const generations = readdirSync('generated').filter((name) => name.startsWith('gfx'));

/** Nearly every kernel needs these. From `node_modules` they would take longer to load than it takes to assemble. */
const BUNDLED = ['js-yaml', '@msgpack/msgpack'];

const messagePack = (name) => `node_modules/@msgpack/msgpack/dist.esm/${name}.mjs`;

/** The modules that each common kind of work starts from. */
const WORK = {
  start: ['src/cli/main.ts'],
  assembling: ['src/cli/assemble.ts'],
  disassembling: ['src/cli/disassemble.ts', ...['decode', 'Encoder'].map(messagePack)],
  kernel: ['src/assembler/kernel-parts.ts'],
  relocatable: ['src/object/relocatable/index.ts'],
  debug: ['src/assembler/debug/index.ts'],
  symbolic: ['src/print/symbolic.ts', 'src/parse/symbolic/index.ts'],
  addresses: ['src/disassembler/text/addresses.ts'],
  metadata: ['src/assembler/kernels/metadata.ts', messagePack('Encoder')],
  typed: [
    'src/core/runtime.ts',
    'src/core/api.ts',
    'src/core/public.ts',
    'generated/registers.ts',
    'generated/processors.ts',
  ],
};

/**
 * Rollup by itself makes a chunk for each set of parts that share a module, and Node pays for every file. So a module
 * goes into the first of these that all the named kinds of work need it for.
 */
const CHUNKS = [
  ['base', 'start', 'typed'],
  ['base', 'assembling', 'typed'],
  ['base', 'disassembling', 'typed'],
  ['shared', 'start'],
  ['shared', 'assembling', 'disassembling'],
  ['assembler', 'assembling'],
  ['symbolic-fields', 'symbolic', 'typed'],
  ['core', 'typed'],
  ['object', 'kernel', 'disassembling'],
  ['object', 'kernel', 'relocatable'],
  ['kernel', 'kernel'],
  ['message-pack', 'metadata', 'disassembling'],
  ['disassembler', 'disassembling'],
  ['yaml', 'metadata'],
  ['debug', 'debug'],
  ['analysis', 'addresses'],
];

const loaded = new Map();

function modulesFor(work, getModuleInfo) {
  if (!loaded.has(work)) {
    const modules = new Set(WORK[work].map((file) => resolve(file)));
    // MessagePack's index would put both directions into one chunk.
    for (const id of modules)
      for (const imported of getModuleInfo(id).importedIds)
        if (imported !== resolve(messagePack('index'))) modules.add(imported);
    loaded.set(work, modules);
  }
  return loaded.get(work);
}

function manualChunks(id, { getModuleInfo }) {
  const [name] = CHUNKS.find(([, ...works]) => works.every((work) => modulesFor(work, getModuleInfo).has(id))) ?? [];
  if (!/^(src\Wcli|generated\Wcommand-)/.test(relative('.', id))) return name;
  // The library loads none of the command, and a bundle of one entry point must not reach its list of generations.
  return name === 'shared' ? 'main' : undefined;
}

/** No hash: the minifier may break a line within Rollup's placeholder for it. */
function chunkFileNames({ name, moduleIds }) {
  const [, generation, file] = /generated\W(gfx\w+).*\W(\w+)\.ts$/.exec(moduleIds.at(-1)) ?? [];
  return generation ? `${generation}-${file}.js` : `${name}.js`;
}

/** js-yaml builds all its schemas from these as it loads, and only its parser is needed. */
const YAML_SCHEMA_PARTS = [
  'defineScalarTag',
  'defineSequenceTag',
  'defineMappingTag',
  'Schema',
  'FAILSAFE_SCHEMA',
  'YAML11_SCHEMA',
  'intYaml11Tag',
  'floatYaml11Tag',
];

/** The library imports the very files that the command reads. */
const engineFiles = {
  name: 'engine-files',
  resolveId(id) {
    const [, generation] = /(\w+)\/engine-tables\.json$/.exec(id) ?? [];
    return generation && { id: resolve(`engine/${generation}.json`), external: 'relative' };
  },
  writeBundle({ dir }) {
    cpSync('generated/engine/engine.wasm', `${dir}/engine/engine.wasm`);
    for (const name of generations) cpSync(`generated/${name}/engine-tables.json`, `${dir}/engine/${name}.json`);
  },
};

/** The launcher loads this by its name. Other parts import from its chunk too, so a plain entry would get a file in between. */
const command = {
  name: 'command',
  buildStart() {
    this.emitFile({
      type: 'chunk',
      id: './main.ts',
      importer: resolve('src/cli/launcher.ts'),
      fileName: 'main.js',
      preserveSignature: 'allow-extension',
    });
  },
};

/** `tsc` writes the declarations on another core, while Rollup bundles. */
function declarations() {
  const folder = mkdtempSync(join(tmpdir(), 'amdgpu-types-'));
  const words = ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.build.json', '--outDir', folder];
  const compiler = spawn(process.execPath, words, { stdio: 'inherit' });
  const ended = once(compiler, 'exit');
  process.on('exit', () => {
    compiler.kill();
    rmSync(folder, { recursive: true, force: true });
  });
  return {
    name: 'declarations',
    async writeBundle({ dir }) {
      if ((await ended)[0] !== 0) this.error('tsc has failed');
      cpSync(folder, `${dir}/types`, { recursive: true });
      // The tests check this file. A user's compiler would take seconds to check it again.
      writeFileSync(`${dir}/types/generated/api.d.ts`, `// @ts-nocheck\n${readFileSync('generated/api.d.ts', 'utf8')}`);
    },
  };
}

/** Less text to scan at start-up. Without a format esbuild keeps the top level's names, for stack traces and profiles. */
const minify = {
  name: 'minify',
  async renderChunk(code, { name }) {
    // In V8, an object that starts with a spread has a class of its own each time. The state of js-yaml's parser is one,
    // so from the second source on, the parser would be optimised again and again, and in vain.
    const supported = { 'object-rest-spread': name !== 'yaml' };
    return (await transform(code, { minify: true, lineLimit: 200, supported })).code;
  },
};

export default {
  input: {
    index: 'src/index.ts',
    inspect: 'src/inspect/index.ts',
    service: 'src/service/index.ts',
    'amdgpu-mc': 'src/cli/launcher.ts',
    ...Object.fromEntries(processors),
  },
  external: (id) => id.startsWith('node:') || Object.keys(dependencies).some((name) => `${id}/`.startsWith(`${name}/`)),
  treeshake: { manualPureFunctions: YAML_SCHEMA_PARTS },
  plugins: [
    command,
    engineFiles,
    parts(),
    typedModules(),
    declarations(),
    json(),
    nodeResolve({ resolveOnly: BUNDLED }),
    esbuild({ target: 'es2022', sourceMap: false }),
    minify,
    {
      name: 'dist',
      renderStart: ({ dir }) => rmSync(dir, { recursive: true, force: true }),
      writeBundle({ dir }) {
        chmodSync(`${dir}/amdgpu-mc.js`, 0o755);
        for (const name of BUNDLED) cpSync(`node_modules/${name}/LICENSE`, `${dir}/licenses/${name}.txt`);
      },
    },
  ],
  onwarn(warning) {
    throw new Error(warning.message);
  },
  output: {
    dir: 'dist',
    format: 'cjs',
    chunkFileNames,
    manualChunks,
    onlyExplicitManualChunks: true,
    minifyInternalExports: true,
    generatedCode: 'es2015',
    hoistTransitiveImports: false,
    dynamicImportInCjs: false,
    externalLiveBindings: false,
    interop: (id) => (id?.endsWith('.json') ? 'defaultOnly' : id?.endsWith('.js') ? 'esModule' : 'default'),
  },
};
