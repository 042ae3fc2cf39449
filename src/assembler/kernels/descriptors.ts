/** Packs the kernel descriptors, once all their values are known. */
import { SymbolSort } from '../../engine/protocol';
import { packKernelDescriptor } from '../../object/descriptor';
import type { Integer } from '../../syntax/integer';
import type { Assembler, Descriptor } from '../assembler';
import { registersOfKernels, withinSize } from './registers';
import { checkPlacement, launchSeverity } from './launch-checks';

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
  const used = registersOfKernels(
    assembler,
    descriptors.map(({ code }) => code),
  );
  for (const descriptor of descriptors) {
    const { code, position, settings, section, offset, end } = descriptor;
    if (code.sort === SymbolSort.undefined) {
      reporter.report('warning', position, `the kernel has no code: there is no label '${code.name}'`);
    }
    const values = valuesOf(assembler, descriptor);
    if (!values) continue;
    checkPlacement(assembler, descriptor);
    const named = used.get(code);
    const packed = packKernelDescriptor(target, values, named);
    const { bytes, problems } = packed.problems.some(({ unallocated }) => unallocated)
      ? packKernelDescriptor(target, values, withinSize(assembler, code, named!))
      : packed;
    section.bytes.set(bytes, offset);
    for (const problem of problems) {
      const { directive, contradicts, unallocated, message } = problem;
      const severity = unallocated ? launchSeverity(assembler) : problem.severity;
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
