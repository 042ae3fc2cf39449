// A plug-in for Rollup. The typed functions are most of the package's code, and need no bundling: esbuild turns each of
// their modules into a file of dist/, in a tenth of the time that Rollup would take.
import { readdirSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import { build } from 'esbuild';

const MODULE = /^generated\/gfx\w+\/(instructions\/[\w-]+|functions|guards|operands)$/;
const RUNTIME = 'core/runtime.js';
const OPERAND_BITS = 'src/core/operand-bits';
const OPTIONS = { bundle: true, write: false, target: 'es2022', outdir: '.', logLevel: 'error' };

/** From the root, and without an extension. */
const pathOf = (folder, specifier) =>
  relative('.', resolve(folder, specifier))
    .replaceAll(sep, '/')
    .replace(/\.[jt]s$/, '');

/** They all lie at the top of dist/, as `gfx9-operands.js` does. */
const fileOf = (path) => `${path.replace('generated/', '').replaceAll('/', '-')}.js`;
const isTypedModule = (path) => MODULE.test(path);

/** As constants and enums, which esbuild puts in as numbers. V8's interpreter then need not load them. */
async function operandBitsAsConstants() {
  const { outputFiles } = await build({ ...OPTIONS, entryPoints: [`${OPERAND_BITS}.ts`], format: 'esm' });
  const module = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
  const members = (table) => Object.entries(table).map(([name, value]) => `${name} = ${value}`);
  return Object.entries(module)
    .filter(([, value]) => typeof value !== 'function')
    .map(([name, value]) =>
      typeof value === 'number' ? `export const ${name} = ${value};` : `export enum ${name} { ${members(value)} }`,
    )
    .join('\n');
}

/** By path: the names that each module exports. */
async function exportsOf(paths) {
  const { metafile } = await build({
    ...OPTIONS,
    bundle: false,
    entryPoints: paths.map((path) => `${path}.ts`),
    format: 'esm',
    metafile: true,
  });
  return new Map(Object.values(metafile.outputs).map(({ entryPoint, exports }) => [pathOf('.', entryPoint), exports]));
}

/**
 * esbuild's own CommonJS has a getter for each export and for each name of a namespace, and V8 inlines no call through
 * those. So a module is entered through one that assigns its exports, and it reaches the runtime through one that names them.
 */
const linking = (exported, runtimeNames, operandBits) => ({
  name: 'linking',
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, ({ path: specifier, resolveDir, namespace, kind }) => {
      if (kind === 'entry-point') return { path: specifier, namespace: 'entry' };
      if (namespace === 'entry') return { path: resolve(`${specifier}.ts`) };
      if (namespace === 'runtime') return { path: specifier, external: true };
      const path = pathOf(resolveDir, specifier);
      if (isTypedModule(path)) return { path: `./${fileOf(path)}`, external: true, sideEffects: false };
      if (!path.startsWith('src/')) return { path: resolve(`${path}.ts`) };
      return path === OPERAND_BITS ? { path, namespace: 'constants' } : { path: RUNTIME, namespace: 'runtime' };
    });
    bundler.onLoad({ filter: /./, namespace: 'constants' }, () => ({ contents: operandBits, loader: 'ts' }));
    bundler.onLoad({ filter: /./, namespace: 'runtime' }, () => ({
      contents: `export { ${runtimeNames} } from './${RUNTIME}';`,
    }));
    bundler.onLoad({ filter: /./, namespace: 'entry' }, ({ path }) => {
      const assignments = exported.get(path).map((name) => `exports.${name} = module_.${name};`);
      return { contents: `'use strict'; import * as module_ from '${path}'; ${assignments.join('')}` };
    });
  },
});

export function typedModules() {
  const paths = readdirSync('generated', { recursive: true })
    .filter((name) => name.endsWith('.ts'))
    .map((name) => pathOf('generated', name))
    .filter(isTypedModule);
  const prepared = Promise.all([exportsOf(paths), operandBitsAsConstants()]);
  return {
    name: 'typed-modules',
    resolveId(specifier, importer) {
      const path = importer && specifier.startsWith('.') && pathOf(dirname(importer), specifier);
      // Rollup takes the project's root for dist/, and works out the way there from each chunk.
      return isTypedModule(path) ? { id: resolve(fileOf(path)), external: 'relative', moduleSideEffects: false } : null;
    },
    async generateBundle(_, bundle) {
      const [exported, operandBits] = await prepared;
      const { outputFiles } = await build({
        ...OPTIONS,
        entryPoints: paths.map((path) => ({ in: path, out: fileOf(path).slice(0, -'.js'.length) })),
        format: 'cjs',
        minify: true,
        plugins: [linking(exported, bundle[RUNTIME].exports, operandBits)],
      });
      for (const { path, text } of outputFiles)
        this.emitFile({ type: 'asset', fileName: relative('.', path), source: text });
    },
  };
}
