import { equalBytes } from '../../object/elf-image';
import { codeSections, type ObjectFile } from '../../object/model';

/** Whether the bytes and the relocations of all code are equal. */
export function hasSameCode(one: ObjectFile | undefined, other: ObjectFile): boolean {
  const [first, second] = [one ? codeSections(one) : [], codeSections(other)];
  const [firstLinks, secondLinks] = [first, second].map((sections): string =>
    sections
      .map(({ relocations }) => relocations.map((each) => [each.offset, each.type, each.symbol?.name, each.addend]))
      .join(';'),
  );
  return (
    first.length === second.length &&
    firstLinks === secondLinks &&
    first.every(({ bytes }, index) => equalBytes(bytes, second[index].bytes))
  );
}
