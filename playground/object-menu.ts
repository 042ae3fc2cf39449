/** The code objects of the bundle or library that was last opened. */
import type { CodeObject } from '../src';
import { byId } from './dom';
import { counted } from './format';

const menu = byId<HTMLSelectElement>('objects');

/** It is hidden unless there is a choice. */
export function offerObjects(
  fileName: string,
  objects: readonly CodeObject[],
  choose: (object: CodeObject) => void,
): void {
  menu.replaceChildren(new Option(`${counted(objects.length, 'code object')} in ${fileName}`));
  for (const { number, target, size } of objects)
    menu.add(new Option(`${number}: ${target}, ${counted(size, 'byte')}`));
  menu.hidden = objects.length < 2;
  menu.onchange = (): void => {
    const chosen = objects[menu.selectedIndex - 1];
    menu.selectedIndex = 0;
    choose(chosen);
  };
}
