/** What the panel says of one line. */
import { counted } from '../../src/core/wording';
import type { Fragment } from '../../src/service';
import { firstBytes, hexBytes, hexNumber } from '../format';
import type { FragmentDetails, LineDetails, Outcome } from '../protocol';
import { featuresOf, type Opened } from './opened';
import { loadingScriptFor } from './scripts';
import { BYTE_ORDERS } from './summary';
import { asFact } from './wording';

/** A macro call can give thousands of instructions. */
const MOST_FRAGMENTS = 200;
const MOST_DATA_BYTES = 256;
const COMPARED_BYTES = 32;

function remarksOn({ problems }: Opened, { section, offset, bytes, isRelocated, pasted = {} }: Fragment): string[] {
  const { address, order, missingLabel } = pasted;
  const remarks = [
    address === undefined ? `At offset ${hexNumber(offset)} in ${section}.` : `At address ${hexNumber(address)}.`,
    address === undefined &&
      problems.some(({ severity }) => severity === 'error') &&
      'Offsets and distances may change once the errors are mended.',
    isRelocated && 'The linker fills in an address here. These are the bits before it does.',
    order && `Its digits are read as ${BYTE_ORDERS[order]}, so memory has ${hexBytes(bytes)}.`,
    missingLabel && `The text has no label ${missingLabel}, so the distance is that in the comment.`,
  ];
  return remarks.flatMap((remark) => remark || []);
}

function describeFragment(opened: Opened, fragment: Fragment): FragmentDetails {
  const { kind, bytes, isInCode } = fragment;
  const remarks = remarksOn(opened, fragment);
  if (kind === 'instruction') {
    const explanation = opened.source.explain(fragment);
    return { title: explanation.text, remarks, explanation };
  }

  remarks.push(hexBytes(bytes.subarray(0, MOST_DATA_BYTES)) + (bytes.length > MOST_DATA_BYTES ? ' …' : ''));
  const title = `${counted(bytes.length, 'byte')}${kind === 'data' ? ' of data' : ', not decoded'}`;
  const mayBeCode = kind === 'data' && isInCode && bytes.length <= COMPARED_BYTES;
  const explanation = mayBeCode ? opened.source.explain(fragment) : undefined;
  if (!explanation?.format || explanation.size !== bytes.length) return { title, remarks, explanation: undefined };
  return { title, remarks: [...remarks, `If an instruction starts here, it is ${explanation.text}.`], explanation };
}

function hintFor({ source, fragments }: Opened, line: number): string {
  const { role, block } = source.context(line - 1);
  if (block?.keyword === '.macro') return 'This defines a macro. Its bytes are at its calls.';
  if (block && fragments().has(block.line + 1)) return `The bytes of this block are at line ${block.line + 1}.`;
  if (role === 'mnemonic') return 'The assembler does not come to this line.';
  if (role === 'number') return 'No instruction starts on this line.';
  return 'Put the cursor on an instruction to see its bits. Hex can be pasted on any line, and is decoded there.';
}

/** Nothing for a line that neither is nor gives an instruction. Hex stands for its text. */
function statementAt(
  { source, problems }: Opened,
  line: number,
  instructions: readonly Fragment[],
): string | undefined {
  const { text, role, block } = source.context(line - 1);
  if (role === 'number') return instructions.length === 1 ? instructions[0].pasted?.text : undefined;
  const fails = !block && problems.some(({ range }) => range.start.line === line - 1);
  return instructions.length > 0 || (fails && (role === 'mnemonic' || role === 'macro')) ? text : undefined;
}

export function describeLine(opened: Opened, line: number): LineDetails {
  const fragments = opened.fragments().get(line) ?? [];
  const instructions = fragments.filter(({ kind }) => kind === 'instruction');
  return {
    fragments: fragments.slice(0, MOST_FRAGMENTS).map((fragment) => describeFragment(opened, fragment)),
    fragmentCount: fragments.length,
    hint: hintFor(opened, line),
    bytes: firstBytes(instructions, COMPARED_BYTES),
    statement: statementAt(opened, line, instructions),
  };
}

export async function describeOn(processor: string, { job, source }: Opened, line: number): Promise<Outcome> {
  const trial = await loadingScriptFor(processor, source.tryOn(line - 1, processor, featuresOf(job, processor)));
  if ('refusal' in trial) return { refusal: asFact(trial.refusal) };
  const { bytes, isAsInComment } = trial;
  const shown = bytes.slice(0, COMPARED_BYTES);
  if (bytes.length > shown.length) return { bytes: shown, remark: `… ${counted(bytes.length, 'byte')}` };
  return { bytes: shown, remark: isAsInComment ? 'as in the comment' : '' };
}
