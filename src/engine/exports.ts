/* The types of what `engine/index.ts` exports are generated from its source. */

export type { Address, Exports } from '../../generated/engine/exports';
