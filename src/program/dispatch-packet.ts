/** The offsets and sizes in `hsa_kernel_dispatch_packet_t`. The grid is counted in work-items. */
export const DISPATCH_PACKET = {
  workgroupSizeX: [4, 2],
  workgroupSizeY: [6, 2],
  workgroupSizeZ: [8, 2],
  gridSizeX: [12, 4],
  gridSizeY: [16, 4],
  gridSizeZ: [20, 4],
  scratchSize: [24, 4],
  ldsSize: [28, 4],
} as const;

export type DispatchField = keyof typeof DISPATCH_PACKET;
