/** What the panel says of one line. */
import { explain, type Explanation } from '../../src/inspect';
import { counted, hexBytes, hexNumber } from '../format';
import type { LineDetails, FragmentDetails } from '../protocol';
import type { Analysis } from './analysis';
import { COMPARED_BYTES, statementAt } from './elsewhere';
import { LONGEST_INSTRUCTION } from './hex-code';
import { firstBytes, type Fragment } from './pieces';

/** A macro call can give thousands of instructions. */
const MOST_PIECES = 200;
const MOST_DATA_BYTES = 256;

/** `explain` takes its bytes to stand at offset 0, and explaining a whole section for each click would be slow. */
function explainInPlace({ target, labels }: Analysis, fragment: Fragment, isRelocated: boolean): Explanation {
  const { section, offset, bytes } = fragment;
  const [explanation] = explain(target, bytes);
  const [decoded] = target.decode(bytes);
  if (decoded.mnemonic === undefined || decoded.branchTarget === undefined) return explanation;
  const goal = offset + decoded.branchTarget;
  const label = labels.find((each) => each.section === section && each.offset === goal);
  const known = `to ${section ? 'offset' : 'address'} ${hexNumber(goal)}${label ? ` (${label.name})` : ''}`;
  const fields = explanation.fields.map((field) => ({
    ...field,
    meaning: field.meaning.replace(/to offset \S+/, () => (isRelocated ? 'filled in by the linker' : known)),
  }));
  return { ...explanation, fields };
}

function describeFragment(analysis: Analysis, fragment: Fragment): FragmentDetails {
  const { kind, section, offset, bytes } = fragment;
  const home = section === undefined ? undefined : analysis.sections.get(section);
  const isRelocated = home?.relocations.some((at) => offset <= at && at < offset + bytes.length) ?? false;
  const remarks = [section ? `At offset ${hexNumber(offset)} in ${section}.` : `At address ${hexNumber(offset)}.`];
  if (section && analysis.problems.some(({ severity }) => severity === 'error')) {
    remarks.push('Offsets and distances may change once the errors are mended.');
  }
  if (isRelocated) remarks.push('The linker fills in an address here. These are the bits before it does.');
  if (kind === 'instruction') {
    const explanation = explainInPlace(analysis, fragment, isRelocated);
    return { title: explanation.text, remarks, explanation };
  }

  remarks.push(hexBytes(bytes.subarray(0, MOST_DATA_BYTES)) + (bytes.length > MOST_DATA_BYTES ? ' …' : ''));
  const title = `${counted(bytes.length, 'byte')}${kind === 'data' ? ' of data' : ', not decoded'}`;
  const mayBeCode = kind === 'data' && home?.isCode && bytes.length <= LONGEST_INSTRUCTION;
  const explanation = mayBeCode ? explainInPlace(analysis, fragment, isRelocated) : undefined;
  if (!explanation?.format || explanation.size !== bytes.length) return { title, remarks, explanation: undefined };
  return { title, remarks: [...remarks, `If an instruction starts here, it is ${explanation.text}.`], explanation };
}

function hintFor({ outline, fragments }: Analysis, line: number): string {
  const statement = [...outline.statements.values()].findLast((each) => each.line <= line && line <= each.lastLine);
  if (statement?.word.toLowerCase() === '.macro') return 'This defines a macro. Its bytes are at its calls.';
  if (statement && fragments.has(statement.line)) return `The bytes of this block are at line ${statement.line}.`;
  if (statement?.kind === 'instruction') return 'The assembler does not come to this line.';
  const isHex = outline.hexRuns.some(({ line: first, rows }) => rows[line - first]);
  if (isHex) return 'No instruction starts on this line.';
  return 'Put the cursor on an instruction to see its bits. Hex can be pasted on any line, and is decoded there.';
}

export function describeLine(analysis: Analysis, line: number): LineDetails {
  const fragments = analysis.fragments.get(line) ?? [];
  const instructions = fragments.filter(({ kind }) => kind === 'instruction');
  return {
    fragments: fragments.slice(0, MOST_PIECES).map((fragment) => describeFragment(analysis, fragment)),
    fragmentCount: fragments.length,
    hint: hintFor(analysis, line),
    bytes: firstBytes(instructions, COMPARED_BYTES),
    statement: statementAt(analysis, line),
  };
}
