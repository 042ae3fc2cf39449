import { onDemand } from '../../core/on-demand';
import type { Address } from '../../engine/exports';
import { SourceError } from '../../engine/source-error';
import { nearest } from '../../target/suggest';
import type { Assembler } from '../assembler';
import { AMDGPU_DIRECTIVES } from './amdgpu';
import { CONTROL_DIRECTIVES } from './control';
import { DATA_DIRECTIVES } from './data';
import { DEBUG_DIRECTIVES } from './debug';
import type { Directive } from './directive';
import { kernelSetting } from './kernel';
import { PADDING_DIRECTIVES } from './padding';
import { SECTION_DIRECTIVES } from './sections';
import { SYMBOL_DIRECTIVES } from './symbols';

export { reportUnclosedKernel } from './kernel';
export { advanceTo } from './padding';

interface Entry {
  readonly run: Directive;
  /** Whether it writes nothing to a section, and so may stand within `.amdhsa_kernel`. */
  readonly fitsInKernel: boolean;
}

/** Those that align, or switch sections. */
const MOVES_ON = /align|section$|^\.(?:text|previous)$/;

const entries = onDemand((): Map<string, Entry> => {
  const table = new Map<string, Entry>();
  const writing = [DATA_DIRECTIVES, PADDING_DIRECTIVES, SECTION_DIRECTIVES];
  for (const group of [...writing, AMDGPU_DIRECTIVES, CONTROL_DIRECTIVES, DEBUG_DIRECTIVES, SYMBOL_DIRECTIVES]) {
    for (const names in group) {
      for (const name of names.split(' '))
        table.set(name, { run: group[names], fitsInKernel: !writing.includes(group) });
    }
  }
  return table;
});

function* namesOfEngine({ engine }: Assembler): Generator<string> {
  for (let index = 0, name; (name = engine.exports.directiveName(index)) !== 0; index++) yield engine.nameAt(name);
}

/** Runs a directive that the engine does not run itself. The scanner is past its name. */
export function runDirective(assembler: Assembler, written: string, at: Address): void {
  const { openKernel } = assembler;
  const name = written.toLowerCase();
  const entry = entries().get(name);
  if (entry) {
    if (openKernel && !entry.fitsInKernel) assembler.engine.exports.interruptKernel(at);
    if (assembler.debug && MOVES_ON.test(name)) return assembler.debug.carryRowOver(() => entry.run(assembler, at), at);
    return entry.run(assembler, at);
  }
  if (openKernel) return kernelSetting(assembler, openKernel, name, at);
  const [near] = nearest(name, [...namesOfEngine(assembler), ...entries().keys()]);
  const outside = name.startsWith('.amdhsa_') ? ' outside .amdhsa_kernel' : '';
  throw new SourceError(at, `unknown directive ${written}${near ? `; did you mean ${near}?` : outside}`);
}
