/** The strip under the editor that says what each kernel takes of the GPU. */
import { counted } from '../src/core/wording';
import type { Resources } from '../src/service';
import { byId, element, firstRows } from './dom';

function rowOf({ name, vgprs, agprs, sgprs, lds, scratch, occupancy }: Resources): HTMLElement {
  const parts = [
    counted(vgprs, 'VGPR'),
    agprs > 0 && counted(agprs, 'AGPR'),
    counted(sgprs, 'SGPR'),
    lds !== undefined && `${counted(lds, 'byte')} of LDS`,
    scratch && `${counted(scratch, 'byte')} of scratch`,
    `occupancy ${name === undefined ? 'at most ' : ''}${counted(occupancy, 'wave')} a SIMD`,
  ];
  return element('p', '', element('b', '', name ?? 'The code names'), ` ${parts.filter(Boolean).join(', ')}`);
}

export function showResources(all: readonly Resources[]): void {
  byId('resources').replaceChildren(...firstRows(all, rowOf));
}
