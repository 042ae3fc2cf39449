import { NameTable } from '../../syntax/name-table';
import { SourceError } from '../../syntax/source-error';
import { nearest } from '../../target/suggest';
import type { Assembler } from '../assembler';
import { lookUpIgnoringCase } from '../blocks';
import { AMDGPU_DIRECTIVES } from './amdgpu';
import { CONTROL_DIRECTIVES } from './control';
import { DATA_DIRECTIVES } from './data';
import { DEBUG_DIRECTIVES } from './debug';
import type { Directive } from './directive';
import { PADDING_DIRECTIVES } from './padding';
import { SECTION_DIRECTIVES } from './sections';
import { SYMBOL_DIRECTIVES } from './symbols';

interface Entry {
  readonly name: string;
  readonly run: Directive;
  /** Whether it writes nothing to a section, and so may stand within `.amdhsa_kernel`. */
  readonly fitsInKernel: boolean;
}

let entries: NameTable<Entry> | undefined;

function buildEntries(): NameTable<Entry> {
  const table = new NameTable<Entry>();
  const writing = [DATA_DIRECTIVES, PADDING_DIRECTIVES, SECTION_DIRECTIVES];
  for (const group of [...writing, AMDGPU_DIRECTIVES, CONTROL_DIRECTIVES, DEBUG_DIRECTIVES, SYMBOL_DIRECTIVES]) {
    for (const [names, run] of Object.entries(group)) {
      for (const name of names.split(' ')) table.set(name, { name, run, fitsInKernel: !writing.includes(group) });
    }
  }
  return table;
}

/** Runs the directive whose name the statement starts with. */
export function runDirective(assembler: Assembler, at: number): void {
  const { name, kernels } = assembler;
  entries ??= buildEntries();
  const entry = name.lookUp(entries) ?? lookUpIgnoringCase(entries, name.bytes, name.start, name.end);
  if (entry) {
    if (kernels.open && !entry.fitsInKernel) kernels.interrupt(at);
    return entry.run(assembler, at);
  }
  const written = name.toString();
  const lower = written.toLowerCase();
  if (kernels.open) return kernels.setting(kernels.open, lower, at);
  const [near] = nearest(
    lower,
    entries.values.map((each) => each.name),
  );
  const outside = lower.startsWith('.amdhsa_') ? ' outside .amdhsa_kernel' : '';
  throw new SourceError(at, `unknown directive ${written}${near ? `; did you mean ${near}?` : outside}`);
}
