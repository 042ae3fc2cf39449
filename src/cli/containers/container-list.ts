/* `-list FILE`. */

import { type Diagnostic, fileError } from '../../assembler/diagnostic';
import type { KernelResources } from '../../capabilities/resources';
import { NOT_COMPILED } from '../../container/tables';
import type { CodeObject, Container } from '../../container/types';
import { counted } from '../../core/wording';
import { inComment } from '../../disassembler/text/islands';
import { hex } from '../../print/numbers';
import { ObjectError } from '../../object/object-error';
import type { Flags } from '../flags';
import { inputName, type Outcome } from '../outcome';

const COLUMNS = [
  ['size', 'size', 9],
  ['vgprs', 'VGPRs', 6],
  ['agprs', 'AGPRs', 6],
  ['sgprs', 'SGPRs', 6],
  ['lds', 'LDS', 7],
  ['scratch', 'scratch', 8],
  ['waveSize', 'wave', 5],
  ['occupancy', 'occupancy', 10],
] as const;
const HEADING = `${COLUMNS.map(([, title, width]) => title.padStart(width)).join('')}  kernel\n`;

interface Listed extends CodeObject {
  readonly kernels: readonly KernelResources[];
  /** Why it has none to show. */
  readonly unreadable?: string;
}

function asText({ number, target, size, bundle, offset, compression, kernels, unreadable }: Listed): string {
  const place =
    bundle === undefined ? '' : `, in bundle ${bundle}${compression ? ` (${compression})` : ` at ${hex(offset!)}`}`;
  const count = unreadable ?? counted(kernels.length, 'kernel');
  const rows = kernels.map(
    (kernel) =>
      `${COLUMNS.map(([key, , width]) => ` ${kernel[key]}`.padStart(width)).join('')}  ${inComment(kernel.name)}\n`,
  );
  return `${inComment(`object ${number}: ${target}, ${size} bytes${place}, ${count}`)}\n${rows.length > 0 ? HEADING : ''}${rows.join('')}`;
}

/** A kernel has one line, since there can be a hundred thousand. */
function asJson({ kernels, ...object }: Listed): string {
  const lines = kernels.map((kernel) => `\n    ${JSON.stringify(kernel)}`);
  return `  ${JSON.stringify(object).slice(0, -1)},"kernels":[${lines.join(',')}${lines.length > 0 ? '\n  ' : ''}]}`;
}

export async function listObjects(
  flags: Flags,
  container: Container,
  objects: readonly CodeObject[],
): Promise<Outcome> {
  const parts: string[] = [];
  const diagnostics: Diagnostic[] = [];
  for (const object of objects) {
    let listed: Listed;
    try {
      const kernels = await container.kernels(object);
      listed = { ...object, kernels: kernels.filter(({ name }) => name === (flags.kernel ?? name)) };
    } catch (error) {
      if (!(error instanceof ObjectError)) throw error;
      listed = { ...object, kernels: [], unreadable: error.message };
      // Neither bitcode nor a processor that is newer than we are is a fault of the file's.
      const isSound = error.message.endsWith(NOT_COMPILED) || error.message.includes('unknown processor');
      if (!isSound) diagnostics.push(fileError(inputName(flags), `code object ${object.number}: ${error.message}`));
    }
    parts.push(parts.length === 0 ? '' : flags.json ? ',\n' : '\n', flags.json ? asJson(listed) : asText(listed));
  }
  return { output: flags.json ? ['[\n', ...parts, '\n]\n'] : parts, diagnostics };
}
