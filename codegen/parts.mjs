// A plug-in for Rollup. What few runs need is loaded in the middle of their work, as with `require('#cli/ask')`, and each
// such part becomes an entry of its own. `imports` leads from the name to dist/ in package.json, and to the source in
// the package.json of src/ and of generated/.

const PART = /\brequire\(["']#(.+?)["']\)/g;

const sourceOf = (name) => (name.startsWith('generated/') ? `./${name}.ts` : `./src/${name}.ts`);

export function parts() {
  const names = new Set();
  return {
    name: 'parts',
    moduleParsed({ code }) {
      for (const [, name] of code?.matchAll(PART) ?? []) {
        if (names.has(name)) continue;
        names.add(name);
        this.emitFile({
          type: 'chunk',
          id: sourceOf(name),
          fileName: `${name}.js`,
          preserveSignature: 'allow-extension',
        });
      }
    },
  };
}
