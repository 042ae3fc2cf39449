/* What the runtime appends to a kernel's arguments (AMDGPUUsage, "Code Object V5 Metadata" and before). */

/** Each has its offset from the start of the block, its size, and its offset in code object v4 if it is there. */
export const HIDDEN_ARGUMENTS = {
  blockCountX: [0, 4],
  blockCountY: [4, 4],
  blockCountZ: [8, 4],
  groupSizeX: [12, 2],
  groupSizeY: [14, 2],
  groupSizeZ: [16, 2],
  remainderX: [18, 2],
  remainderY: [20, 2],
  remainderZ: [22, 2],
  globalOffsetX: [40, 8, 0],
  globalOffsetY: [48, 8, 8],
  globalOffsetZ: [56, 8, 16],
  gridDims: [64, 2],
  printfBuffer: [72, 8],
  hostcallBuffer: [80, 8, 24],
  multigridSyncArg: [88, 8, 48],
  heapV1: [96, 8],
  defaultQueue: [104, 8, 32],
  completionAction: [112, 8, 40],
  dynamicLdsSize: [120, 4],
  privateBase: [192, 4],
  sharedBase: [196, 4],
  queuePtr: [200, 8],
} as const satisfies Record<string, readonly [offset: number, size: number, offsetInV4?: number]>;

export type HiddenArgument = keyof typeof HIDDEN_ARGUMENTS;

export const HIDDEN_ALIGNMENT = 8;
export const hiddenBlockSize = (codeObjectVersion: number): number => (codeObjectVersion >= 5 ? 256 : 56);

/** Its `.value_kind`: `hidden_block_count_x`. */
export const hiddenKind = (name: string): string =>
  `hidden_${name.replace(/[A-Z]/g, (letter): string => `_${letter.toLowerCase()}`)}`;
