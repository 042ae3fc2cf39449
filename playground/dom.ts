/** Strings become text nodes: nothing from a source or a file is ever parsed as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

export const row = (className: string, ...cells: (Node | string)[]): HTMLElement =>
  element('tr', className, ...cells.map((cell) => element('td', '', cell)));

const MOST_ROWS = 100;

/** A library can have thousands of kernels. */
export function firstRows<Item>(items: readonly Item[], draw: (item: Item) => HTMLElement): HTMLElement[] {
  const more = items.length > MOST_ROWS ? [element('p', '', `and ${items.length - MOST_ROWS} more`)] : [];
  return [...items.slice(0, MOST_ROWS).map(draw), ...more];
}

export const byId = <Element extends HTMLElement>(id: string): Element => document.getElementById(id) as Element;
