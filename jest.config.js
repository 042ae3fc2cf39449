/** Tests are only transpiled, which keeps them quick; `npm run lint` type-checks the source. */
module.exports = {
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  transform: { '\\.ts$': '<rootDir>/test/support/transpile.js' },
  moduleFileExtensions: ['ts', 'js', 'json'],
  testTimeout: 60_000,
};
