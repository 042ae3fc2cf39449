import fc from 'fast-check';
import { loadTarget } from '../../src';
import { type Block, ControlFlow } from '../../src/flow/control-flow';
import { Dominators } from '../../src/flow/dominators';
import { catalogueOf, InstructionList } from '../../src/flow/instruction-list';
import { findLoops } from '../../src/flow/loops';

/** All that can be reached from some blocks without going through one. */
function reached(starts: readonly Block[], without: Block, direction: 'successors' | 'predecessors') {
  const met = new Set(starts.filter((each) => each !== without));
  for (const block of met) for (const next of block[direction]) if (next !== without) met.add(next);
  return met;
}

test('dominators and loops are those of their definitions, on any graph', async () => {
  const gpu = await loadTarget('gfx900');
  const branch = fc.tuple(fc.constantFrom('s_branch', 's_cbranch_scc1', 's_cbranch_scc0'), fc.nat(12));
  fc.assert(
    fc.property(fc.array(branch, { minLength: 12, maxLength: 12 }), (branches) => {
      const source = `${branches.map(([mnemonic, to], at) => `l${at}: ${mnemonic} l${to}`).join('\n')}\nl12: s_endpgm`;
      const { bytes } = gpu.assemble(source, { output: 'bin' });
      const routine = new ControlFlow(new InstructionList(catalogueOf(gpu.set), bytes)).routineAt(0);
      const { blocks } = routine;
      const dominators = new Dominators(routine);
      const { loops, innermost } = findLoops(routine, dominators);
      for (const one of blocks) {
        const others = reached([blocks[0]], one, 'successors');
        expect(blocks.map((other) => dominators.dominates(one, other))).toEqual(
          blocks.map((other) => !others.has(other)),
        );
      }
      const bodies = loops.map(({ header, latches }) => reached(latches, header, 'predecessors').add(header));
      expect(blocks.map(({ index }) => innermost[index]?.depth ?? 0)).toEqual(
        blocks.map((block) => bodies.filter((body) => body.has(block)).length),
      );
    }),
    { seed: 22, numRuns: 300 },
  );
});
