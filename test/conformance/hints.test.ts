/* Takes LLVM's clauses and delays out of its kernels, and puts ours in. */
import { catalogueOf, InstructionList } from '../../src/flow/instruction-list';
import { planHints } from '../../src/hazards/tune';
import { compiledKernels, percent, record } from './corpus';

const HINT = /^s_(clause|delay_alu)/;

/** `place text` for each of LLVM's hints and for each of ours. A place counts the other instructions. */
function hintsOf(gpu, lines: string[]): [theirs: string[], ours: string[]] {
  let place = 0;
  const theirs = lines.flatMap((line) => {
    if (HINT.test(line)) return [`${place} ${line.replace(/0x\w+/, (hex) => `${Number(hex)}`)}`];
    if (!line.endsWith(':')) place++;
    return [];
  });
  const { bytes } = gpu.assemble(lines.filter((line) => !HINT.test(line)).join('\n'), { output: 'bin' });
  const ours = planHints(new InstructionList(catalogueOf(gpu.set), bytes), {
    clauses: true,
    delays: gpu.has('s_delay_alu'),
  });
  return [theirs, Array.from(ours, (entry) => entry.join(' '))];
}

test.each([
  ['gfx1010', 's_clause', 0.8],
  ['gfx1030', 's_clause', 0.95],
  ['gfx1100', 's_clause', 0.9],
  ['gfx1201', 's_clause', 0.9],
  ['gfx1250', 's_clause', 0.8],
  ['gfx1100', 's_delay_alu', 0.98],
  ['gfx1201', 's_delay_alu', 0.98],
  ['gfx1250', 's_delay_alu', 0.98],
])('%s: %s', async (processor, mnemonic, least) => {
  let [theirs, same, extra] = [0, 0, 0];
  for (const { gpu, lines } of await compiledKernels(processor)) {
    const [wanted, got] = hintsOf(gpu, lines).map((hints) => hints.filter((hint) => hint.includes(mnemonic)));
    const places = wanted.map((hint) => parseInt(hint));
    theirs += wanted.length;
    same += wanted.filter((hint) => got.includes(hint)).length;
    extra += got.filter((hint) => !places.includes(parseInt(hint))).length;
  }
  record(`${processor} ${mnemonic}: ${percent(same, theirs)} of ${theirs} are the same, and ${extra} are added`);
  expect(same / (theirs + extra)).toBeGreaterThan(least);
});
