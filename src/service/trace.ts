/* Which bytes each statement writes, each time that the assembler comes to it. */

import type { AssembleOptions } from '../assembler/options';
import { groupBy } from '../core/group';
import { joinBytes } from '../object/model';
import type { Assembly, Run } from './assembly';
import type { Names } from './names';
import { type Probe, readProbes } from './probes';
import { LOOPS, opensBlock, type Statement } from './syntax/statements';

/** One run of a statement. One in a macro or a loop may have many. */
export interface Instance {
  readonly statement: Statement;
  readonly section: string;
  readonly offset: number;
  readonly bytes: Uint8Array;
  /** The call, loop or include that it is a part of, where that is traced too. */
  readonly parent: Instance | undefined;
}

/** Directives that write a list of integers. */
export const INTEGERS = /^\.(?:[248]?byte|short|long|quad|octa|value|int|dc(?:\.\w)?)$/;
const OTHER_DATA =
  /^\.(?:float|single|double|asci[iz]|string|[us]leb128|zero|space|skip|fill|org|incbin|(?:p2|b)?align[wl]?|amdhsa_kernel|amd_kernel_code_t)$/;

/** Whether it stands for other statements. */
export const expands = (names: Names, statement: Statement): boolean =>
  statement.keyword === '.include' || LOOPS.includes(statement.keyword) || names.roleOf(statement) === 'macro';

export function mayWrite(names: Names, statement: Statement): boolean {
  const { keyword, block, closer } = statement;
  if (block?.keyword === '.amdhsa_kernel' || (opensBlock(statement) && !closer)) return false;
  const role = names.roleOf(statement);
  return (
    role === 'mnemonic' ||
    role === 'parameter' ||
    expands(names, statement) ||
    INTEGERS.test(keyword) ||
    OTHER_DATA.test(keyword)
  );
}

function probed(assembly: Assembly, statements: readonly Statement[], options: AssembleOptions): Instance[] {
  const probes = statements.flatMap((statement): Probe[] => [
    { source: statement.source, offset: statement.word!.start },
    { source: statement.source, offset: (statement.closer ?? statement).end },
  ]);
  const instances: Instance[] = [];
  const open: { -readonly [Key in keyof Instance]: Instance[Key] }[] = [];
  for (const { probe, section, value } of readProbes(assembly, probes, options)) {
    const [statement, offset] = [statements[probe >> 1], Number(value)];
    if (probe % 2 === 0) {
      open.push({ statement, section: section!.name, offset, bytes: new Uint8Array(0), parent: open.at(-1) });
      instances.push(open.at(-1)!);
    } else if (open.at(-1)?.statement === statement) {
      const instance = open.pop()!;
      if (instance.section === section!.name) instance.bytes = section!.bytes.subarray(instance.offset, offset);
    }
  }
  return instances;
}

export const bytesIn = (parts: readonly { readonly bytes: Uint8Array }[]): Uint8Array =>
  parts.length === 1 ? parts[0].bytes : joinBytes(parts.map(({ bytes }) => bytes));

/**
 * The runs of each statement are in their order.
 *
 * @param run Gives one with the line map, and with these options. It is asked only where a statement needs that map.
 */
export function trace(
  assembly: Assembly,
  names: Names,
  statements: readonly Statement[],
  run: () => Run = assembly.mapped,
  options: AssembleOptions = {},
): Instance[] {
  const { main } = assembly.project;
  // Most statements are plain instructions of the source itself. The line map has those, far sooner than probes.
  const isMapped = (statement: Statement): boolean =>
    statement.source === main && !statement.block && names.roleOf(statement) === 'mnemonic';
  const mapped = statements.filter(isMapped);
  const lines = groupBy(mapped.length > 0 ? run().lines : [], ({ line }) => line - 1);
  const instances = mapped.flatMap((statement): Instance[] => {
    const own = lines.get(main.positionAt(statement.word!.start).line);
    return own
      ? [{ statement, section: own[0].section, offset: own[0].offset, bytes: bytesIn(own), parent: undefined }]
      : [];
  });
  const others = statements.filter((each): boolean => !isMapped(each));
  return instances.concat(probed(assembly, others, options));
}
