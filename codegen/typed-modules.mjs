// A plugin for Rollup. The typed functions are most of the package's code, and need no bundling: esbuild turns each of
// their modules into a file of dist/, in a twentieth of the time that Rollup would take.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import { transform, transformSync } from 'esbuild';

const MODULE = /^generated\/(?:(gfx\w+)\/(?:instructions\/([\w-]+)|(guards|operands))|tables)$/;
const RUNTIME = 'core.js';

const { code: bitsModule } = transformSync(readFileSync('src/core/operand-bits.ts'), { loader: 'ts' });
/** By name, such as `BUS` or `TRAITS.v`. In the package they are numbers, which the interpreter need not load. */
const OPERAND_BITS = Object.fromEntries(
  Object.entries(await import(`data:text/javascript,${encodeURIComponent(bitsModule)}`))
    .flatMap(([name, value]) => [[name, value], ...Object.entries(value).map(([key, bit]) => [`${name}.${key}`, bit])])
    .filter(([, value]) => typeof value === 'number')
    .map(([name, value]) => [name, String(value)]),
);

/** The file in dist/ for what a module imports, if that is one of these modules. */
function fileOf(importer, specifier) {
  const path = relative('.', resolve(dirname(importer), specifier)).replaceAll(sep, '/');
  const [isOurs, generation, family, name] = MODULE.exec(path.replace(/\.ts$/, '')) ?? [];
  return isOurs && (generation ? `${generation}-${family ?? name}.js` : 'tables.js');
}

/** `rules.width` becomes an import of `width` alone. */
function withoutNamespaces(source) {
  let text = source;
  for (const [statement, namespace, from] of source.matchAll(/^import \* as (\w+) (from .*)/gm)) {
    const use = new RegExp(`(?<![\\w./])${namespace}\\.(\\w+)`, 'g');
    const names = new Set(Array.from(source.matchAll(use), ([, name]) => `${name} as ${namespace}$${name}`));
    text = text
      .replace(statement, () => `import { ${[...names].join(', ')} } ${from}`)
      .replace(use, `${namespace}$$$1`);
  }
  return text;
}

/** An import becomes a constant, which V8 folds into the code that uses it. esbuild's own CommonJS would go through getters. */
async function compile(path) {
  const source = withoutNamespaces(
    readFileSync(path, 'utf8').replace(/^import \{[^}]*\} from '.*\/operand-bits';/m, ''),
  );
  const { code } = await transform(source, {
    loader: 'ts',
    target: 'es2022',
    format: 'esm',
    minify: true,
    define: OPERAND_BITS,
  });
  const required = (specifier) => `require("./${fileOf(path, specifier) ?? RUNTIME}")`;
  const properties = (list) => list.replace(/([\w$]+) as ([\w$]+)/g, '$2:$1');
  const plain = code
    .replace(
      /import\{(.*?)\}from"(.*?)"/g,
      (_, list, from) => `const{${list.replaceAll(' as ', ':')}}=${required(from)}`,
    )
    .replace(/require\("(\.\/[\w-]+)"\)/g, (_, from) => required(from))
    .replace(/export\{(.*?)\};\n$/, (_, list) => `Object.assign(exports,{${properties(list)}});\n`);
  return `"use strict";${plain}`;
}

export const typedModules = {
  name: 'typed-modules',
  buildStart() {
    this.emitFile({
      type: 'chunk',
      id: './src/core/runtime.ts',
      fileName: RUNTIME,
      preserveSignature: 'allow-extension',
    });
  },
  resolveId(specifier, importer) {
    const file = importer && specifier.startsWith('.') && fileOf(importer, specifier);
    return file ? { id: `./${file}`, external: true, moduleSideEffects: false } : null;
  },
  async generateBundle() {
    const paths = readdirSync('generated', { recursive: true }).map((name) => `generated/${name}`);
    const compiling = paths
      .filter((path) => path.endsWith('.ts') && fileOf('.', path))
      .map(async (path) => this.emitFile({ type: 'asset', fileName: fileOf('.', path), source: await compile(path) }));
    await Promise.all(compiling);
  },
};
