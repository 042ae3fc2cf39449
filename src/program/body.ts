/* What the bodies of kernels and functions have in common. */

import type { File } from './holding';
import { bufferResource } from './buffer-resource';
import { addressOf, call, type Callees } from './calls';
import { execOf, laneId, laneMask, repeat, settle, vccOf, when } from './control';
import { usingLds } from './lds-uses';
import type { Body, BufferOptions } from './types';
import type { Writer } from './writer';

/** The members of an interface, without the types that tell users one register from another. */
export type Members<Interface> = Record<keyof Interface, unknown>;

export function commonMembers(writer: Writer, callees: Callees): Members<Body> {
  const { code, registers } = writer;
  const allocator = (file: File) => (name: string, width?: number, alignment?: number) =>
    registers.allocate(file, name, width, alignment);
  return {
    code,
    vcc: vccOf(writer),
    exec: execOf(writer),
    sgpr: allocator('s'),
    vgpr: allocator('v'),
    agpr: allocator('a'),
    laneMask: (name: string) => laneMask(writer, name),
    reserve: (name: string, register: unknown) => (registers.reserve(name, register), register),
    free: (...given: unknown[]) => registers.free(given),
    scope: (write: () => void) => registers.within(() => writer.run(write)),
    inLds: (areas: unknown, write: () => void) => usingLds(writer, 'inLds', [areas].flat(), () => writer.run(write)),
    ...writer.helpers({
      when: (mask: unknown, write: () => void) => when(writer, mask, write),
      repeat: (count: unknown, write: () => void) => repeat(writer, count, write),
      barrier: (...areas: unknown[]) =>
        usingLds(writer, 'barrier', areas.length > 0 ? areas : undefined, () =>
          writer.emitLines(writer.hardware.barrierCode),
        ),
      settle: () => settle(writer),
      laneId: () => laneId(writer),
      bufferResource: (address: unknown, size: unknown, options?: BufferOptions) =>
        bufferResource(writer, address, size, options),
      addressOf: (place: unknown) => addressOf(writer, callees, place),
      call: (callee: unknown, values?: Record<string, unknown>) => call(writer, callees, callee, values ?? {}),
    }),
  };
}
