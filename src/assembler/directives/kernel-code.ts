/** `.amd_kernel_code_t` blocks. */
import type { Address } from '../../engine/exports';
import { SourceError } from '../../engine/source-error';
import {
  KERNEL_CODE_FIELDS,
  kernelCodeDefaults,
  kernelCodeFault,
  type KernelCodeField,
  packKernelCode,
} from '../../object/kernel-code';
import { KERNEL_CODE_SIZE } from '../../object/descriptor';
import { SectionType } from '../../object/model';
import { EQUALS, HASH } from '../../syntax/characters';
import { lineEnd } from '../../syntax/scanner';
import { nearest } from '../../target/suggest';
import type { Assembler } from '../assembler';
import type { Block } from '../source/frames';
import type { DeferredValue } from '../expressions/symbols';

/** Old compilers write it, and the structure no longer has it. */
const OBSOLETE = 'max_scratch_backing_memory_byte_size';

type Settings = Map<KernelCodeField, DeferredValue>;

function readSetting(assembler: Assembler, settings: Settings): void {
  const { scanner } = assembler;
  const at = scanner.at;
  const name = scanner.identifier();
  if (name === undefined) throw new SourceError(at, 'expected value identifier or .end_amd_kernel_code_t');
  if (name === OBSOLETE) return;
  const field = KERNEL_CODE_FIELDS.find((each) => each.name === name || each.alias === name);
  if (!field) {
    const names = KERNEL_CODE_FIELDS.map((each) => each.name);
    const [near] = nearest(name, names);
    const hint = near ? `; did you mean ${near}?` : '';
    throw new SourceError(at, `unexpected amd_kernel_code_t field name ${name}${hint}`);
  }
  scanner.expect(EQUALS, "expected '='");
  const position = assembler.keep(scanner.tokenStart());
  settings.set(field, { value: assembler.expression(), position });
  scanner.expectEndOfStatement();
}

function readSettings(assembler: Assembler, block: Block): Settings {
  const { scanner, reporter } = assembler;
  const settings: Settings = new Map();
  const resume = scanner.at;
  for (scanner.at = block.at; scanner.tokenStart() < block.end; scanner.at = lineEnd(scanner.bytes, scanner.at) + 1) {
    try {
      if (!scanner.atEndOfStatement() && scanner.peek() !== HASH) readSetting(assembler, settings);
    } catch (error) {
      if (!(error instanceof SourceError)) throw error;
      reporter.error(assembler.position(error.at), error.message);
    }
  }
  scanner.at = resume;
  return settings;
}

export function kernelCode(assembler: Assembler, block: Block, at: Address): void {
  const { sections, target, evaluator, reporter } = assembler;
  const { section, offset } = sections.current;
  if (section.type === SectionType.nobits) throw new SourceError(at, `a descriptor cannot stand in ${section.name}`);
  const settings = readSettings(assembler, block);
  const values = kernelCodeDefaults(target);
  sections.fill(KERNEL_CODE_SIZE, 0, 1, at);
  if (assembler.listing) {
    const lines = KERNEL_CODE_FIELDS.map(
      (field) => `\n\t\t${field.name} = ${settings.get(field)?.value ?? values.get(field.name)}`,
    );
    assembler.list(`.amd_kernel_code_t${lines.join('')}\n\t.end_amd_kernel_code_t`);
  }
  // A compiler sets the register counts further down.
  assembler.atEnd.push(() => {
    for (const [field, { value, position }] of settings) {
      const { constant, cause } = evaluator.evaluate(value, position.at);
      const fault =
        constant === undefined
          ? `integer absolute expression expected: ${cause}`
          : kernelCodeFault(target, field, BigInt(constant));
      if (fault) reporter.error(position, fault);
      else values.set(field.name, BigInt(constant!));
    }
    section.bytes.set(packKernelCode(values), offset);
  });
}
