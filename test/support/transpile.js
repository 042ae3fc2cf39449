// Jest transformer. esbuild strips the types from megabytes of generated code in a fraction of tsc's time.
const { createHash } = require('node:crypto');
const { transformSync, version } = require('esbuild');

const options = {
  loader: 'ts',
  format: 'cjs',
  target: 'es2022',
  sourcemap: 'inline',
  // Jest's module registry sees `require` only.
  supported: { 'dynamic-import': false },
  tsconfigRaw: { compilerOptions: { useDefineForClassFields: false } },
};

module.exports = {
  getCacheKey: (source, path) =>
    createHash('sha1')
      .update(JSON.stringify([version, options, path]))
      .update(source)
      .digest('hex'),
  process: (source, path) => ({ code: transformSync(source, { ...options, sourcefile: path }).code }),
};
