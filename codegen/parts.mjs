// A plug-in for Rollup. What few runs need is loaded in the middle of their work, with `require('#cli/help')`. In a clone,
// `imports` of package.json leads from that name to the source. Here each such part becomes an entry of its own, and
// dist/ gets a package.json whose `imports` lead to those.

const PART = /\brequire\(["']#(.+?)["']\)/g;

/** `cli/help` is `cli-help.js`, and `generated/gfx9/symbols` is `gfx9-symbols.js`. The launcher has this rule too. */
export const fileOfPart = (name) => `${name.replace(/^generated\//, '').replaceAll('/', '-')}.js`;

const sourceOf = (name) => (name.startsWith('generated/') ? `./${name}.ts` : `./src/${name}.ts`);

export function parts() {
  const names = new Set();
  return {
    name: 'parts',
    moduleParsed({ code }) {
      for (const [, name] of code?.matchAll(PART) ?? []) {
        if (!names.has(name))
          this.emitFile({
            type: 'chunk',
            id: sourceOf(name),
            fileName: fileOfPart(name),
            preserveSignature: 'allow-extension',
          });
        names.add(name);
      }
    },
    generateBundle() {
      // Node reads this file at each start, so it has a pattern for each folder, and not a line for each part.
      const patterns = [...names].map((name) => name.replace(/[^/]*$/, '*')).sort();
      const imports = Object.fromEntries(patterns.map((pattern) => [`#${pattern}`, `./${fileOfPart(pattern)}`]));
      this.emitFile({ type: 'asset', fileName: 'package.json', source: JSON.stringify({ type: 'commonjs', imports }) });
    },
  };
}
