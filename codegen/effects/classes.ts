/* The classes of effects that an instruction belongs to: those on its line, and those of the class that encodes it. */

import { below, DefinitionError, type Definitions, type InstructionDefinition, listOf } from '../definitions';
import { type EffectDefinitions, wordsOf } from './definitions';

function inherited(definitions: Definitions, reference: string): string[] {
  const name = reference.split('<')[0];
  const found = definitions.classes.get(name)?.value;
  if (found === undefined) return wordsOf(definitions.multiclasses.get(name)?.value.effects);
  // A parent under a condition belongs to some forms only, and so cannot say what the instruction does.
  const parents = listOf(found.extends).filter((parent): boolean => !parent.includes(' if '));
  return [...parents.flatMap((parent): string[] => inherited(definitions, parent)), ...wordsOf(found.effects)];
}

export const effectClassesOf = (definitions: Definitions, line: InstructionDefinition): string[] => [
  ...new Set([...inherited(definitions, line.class), ...wordsOf(line.effects)]),
];

export function checkEffectClasses(definitions: Definitions, { classes }: EffectDefinitions): void {
  for (const section of ['instructions', 'classes', 'multiclasses'] as const) {
    for (const { value, place } of definitions[section].values()) {
      listOf<{ effects?: string }>(value).forEach(({ effects }, index): void => {
        const unknown = wordsOf(effects).find((name): boolean => !Object.hasOwn(classes, name));
        if (unknown === undefined) return;
        const owner = Array.isArray(value) ? below(place, index) : place;
        throw new DefinitionError(below(owner, 'effects'), `"${unknown}" is no class of effects.json`);
      });
    }
  }
}
