/* The highest registers that each kernel of a source names. */

import { StretchFields, SymbolRecordFields } from '../../../generated/engine/layout';
import type { Address } from '../../engine/exports';
import type { HighestRegisters } from '../../object/descriptor';
import { SymbolType } from '../../object/model';
import type { Assembler } from '../assembler';
import type { SourceSymbol } from '../expressions/symbols';
import { registerUse } from '../../flow/register-use';

type Highest = Record<keyof HighestRegisters, number>;

/** A kernel's code reaches up to the next kernel or function of its section. */
export function registersOfKernels(
  { engine, symbols }: Assembler,
  entries: readonly SourceSymbol[],
): Map<SourceSymbol, HighestRegisters> {
  const stretches: Address[] = [];
  for (let each = engine.exports.lastStretch(); each !== 0; each = engine.int(each + StretchFields.previous)) {
    stretches.push(each);
  }
  const kernels = new Set(entries.map(({ address }) => address));
  const used = new Map<SourceSymbol, Highest>();
  const open = new Map<number, Highest | undefined>();
  for (let stretch = stretches.pop(); stretch !== undefined; stretch = stretches.pop()) {
    const label = engine.int(stretch + StretchFields.label);
    const section = engine.int(label + SymbolRecordFields.section);
    if (kernels.has(label)) {
      open.set(section, { s: -1, v: -1, a: -1 });
      used.set(symbols.at(label), open.get(section)!);
    } else if (symbols.attributesOf(label)?.type === SymbolType.function) open.delete(section);
    const highest = open.get(section);
    if (!highest) continue;
    highest.s = Math.max(highest.s, engine.int(stretch + StretchFields.s) - 1);
    highest.v = Math.max(highest.v, engine.int(stretch + StretchFields.v) - 1);
    highest.a = Math.max(highest.a, engine.int(stretch + StretchFields.a) - 1);
  }
  return used;
}

/**
 * Leaves out what follows a kernel's `.size`, such as a function whose symbol was stripped. It decodes the code, so it
 * is only for a kernel that seems to be at fault.
 */
export function withinSize(
  { evaluator, job }: Assembler,
  { attributes, section, offset }: SourceSymbol,
  named: HighestRegisters,
): HighestRegisters {
  const size = attributes?.size && evaluator.evaluate(attributes.size.value, attributes.size.position.at).constant;
  if (!size || !section) return named;
  const own = registerUse(job.set!, section.bytes.subarray(offset, offset + Number(size)));
  return { s: Math.min(named.s, own.s), v: Math.min(named.v, own.v), a: Math.min(named.a, own.a) };
}
