/** Packs the kernel descriptors, once all their values are known. */
import { StretchFields, SymbolRecordFields } from '../../generated/engine/layout';
import type { Address } from '../engine/exports';
import { SymbolSort } from '../engine/protocol';
import { type HighestRegisters, packKernelDescriptor } from '../object/descriptor';
import { SymbolType } from '../object/model';
import type { Integer } from '../syntax/integer';
import type { Assembler, Descriptor } from './assembler';
import { checkPlacement } from './launch-checks';
import type { SourceSymbol } from './symbols';

type Highest = Record<keyof HighestRegisters, number>;

/** The highest registers of each kernel, whose code reaches up to the next kernel or function of its section. */
function registersOfKernels({ engine, symbols, descriptors }: Assembler): Map<SourceSymbol, HighestRegisters> {
  const stretches: Address[] = [];
  for (let each = engine.exports.lastStretch(); each !== 0; each = engine.int(each + StretchFields.previous)) {
    stretches.push(each);
  }
  const kernels = new Set(descriptors.map(({ code }) => code.address));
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

function valuesOf(
  { evaluator, reporter }: Assembler,
  { settings, faulty }: Descriptor,
): Map<string, Integer> | undefined {
  const values = new Map<string, Integer>();
  settings.forEach(({ value, position }, directive) => {
    const evaluation = evaluator.evaluate(value, position.at);
    if (evaluation.constant !== undefined) values.set(directive, evaluation.constant);
    else reporter.error(position, `directive should have resolvable expression: ${evaluation.cause}`);
  });
  return faulty || values.size < settings.size ? undefined : values;
}

/** Writes each descriptor into its section, which is closed. */
export function packDescriptors(assembler: Assembler): void {
  const { descriptors, reporter, target } = assembler;
  const used = registersOfKernels(assembler);
  for (const descriptor of descriptors) {
    const { code, position, settings, section, offset, end } = descriptor;
    if (code.sort === SymbolSort.undefined) {
      reporter.report('warning', position, `the kernel has no code: there is no label '${code.name}'`);
    }
    const values = valuesOf(assembler, descriptor);
    if (!values) continue;
    checkPlacement(assembler, descriptor);
    const { bytes, problems } = packKernelDescriptor(target, values, used.get(code));
    section.bytes.set(bytes, offset);
    for (const { severity, directive, contradicts, message } of problems) {
      const setting = settings.get(directive ?? '')?.position;
      if (!contradicts || !setting) reporter.report(severity, setting ?? end, message);
      else
        reporter.report(severity, { ...end, at: end.at + '.end_amdhsa_kernel'.length }, message, (plain) => ({
          ...plain,
          notes: [...plain.notes, assembler.job.frames.note(setting, `${directive} is set here`)],
        }));
    }
  }
}
