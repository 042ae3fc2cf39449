/** The code objects of the bundle or library that the source is from. */
import { counted } from '../src/core/wording';
import { Menu } from './menu';
import type { Bundle } from './work';

const menu = new Menu('objects');

export function offerObjects(bundle: Bundle | undefined, choose: (other: Bundle) => void): void {
  if (!bundle) return menu.offer('', []);
  const { file, objects, shown } = bundle;
  const items = objects.map((object) => ({
    title: `${object.number}: ${object.target}`,
    detail: `${counted(object.size, 'byte')} in ${file.name}`,
    isChecked: object === shown,
    choose: () => choose({ ...bundle, shown: object }),
  }));
  menu.offer(`Object ${shown.number} of ${objects.length}`, items);
}
