/** What only code object v2 and Mesa's objects have. */
import { processors } from '../../../generated/processors';
import type { Processor } from '../../core/isa';
import type { Location } from '../../object/address-map';
import { wordsOf } from '../../object/elf-image';
import { KERNEL_CODE_FIELDS, kernelCodeFault, packKernelCode, unpackKernelCode } from '../../object/kernel-code';
import { KERNEL_CODE_SIZE } from '../../object/descriptor';
import type { ObjectFile } from '../../object/model';
import { Note, notesIn } from '../../object/note';
import { asComment, type Context, type Island } from '../text/islands';
import { flipComment } from '../text/odd-bits';

/** The oldest objects have no processor in their header. */
export function processorInNotes({ sections }: ObjectFile): Processor | undefined {
  const note = notesIn(sections).find(({ kind, body }) => kind === Note.processorVersion && body.length >= 16);
  if (!note) return undefined;
  const [major, minor, stepping] = wordsOf(note.body).slice(1);
  const withStepping = (wanted: number): Processor | undefined =>
    processors.find(
      ({ name, version }) => !name.endsWith('generic') && version.join() === [major, minor, wanted].join(),
    );
  // Then, xnack had a number of its own: 9.0.1 is gfx900 with it.
  return withStepping(stepping) ?? withStepping(stepping - 1) ?? withStepping(stepping + 2);
}

export function kernelCodeIsland(
  header: Location & { readonly bytes: Uint8Array },
  { set, references, options, findings, isHsa }: Context,
): Island {
  const { section, offset: start, bytes } = header;
  const end = start + KERNEL_CODE_SIZE;
  const values = unpackKernelCode(bytes);
  const lines = [...values].map(([name, value]) => `${name} = ${value}`);
  const isAccepted =
    !isHsa &&
    KERNEL_CODE_FIELDS.every((field) => !kernelCodeFault(set.target, field, values.get(field.name)!)) &&
    !bytes.some((_, at) => references.relocationAt(section, start + at));
  const flips = flipComment(packKernelCode(values), bytes);
  findings.hasOddBits ||= isAccepted && flips !== '';
  if (!isAccepted || (flips !== '' && !options.editable)) {
    return { start, end, comment: asComment('no .amd_kernel_code_t block gives these bytes. The nearest has:', lines) };
  }
  return {
    start,
    end,
    block: `.amd_kernel_code_t${lines.map((line) => `\n\t\t${line}`).join('')}\n\t.end_amd_kernel_code_t${flips}`,
  };
}
