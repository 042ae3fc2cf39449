/* All that the typed functions use, and the `Isa` that they are bound to. In the package they take it from one file, by these names. */

export * from './index';
export { createIsa } from './isa';
export { refuse } from './refuse';
export * from './rules';
export * from './symbolic';
