/** Tests are only transpiled, which keeps them quick; `npm run lint` type-checks the source. */
module.exports = {
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  // The zstd library is only an ES module.
  transform: { '\\.ts$|wasm-zstd/': '<rootDir>/test/support/transpile.js' },
  transformIgnorePatterns: ['/node_modules/(?!@hpcc-js/)'],
  // Dynamic imports name the compiled file, as Node's module resolution wants.
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
  moduleFileExtensions: ['ts', 'js', 'json'],
  testTimeout: 60_000,
};
