/* All that the typed functions use. In the package they take it from one file, by these names. */

export * from './index';
export { refuse } from './refuse';
export * from './rules';
export * from './symbolic';
