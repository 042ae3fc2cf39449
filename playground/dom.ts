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

export const hexByte = (byte: number): string => byte.toString(16).padStart(2, '0');

/** A wider gap follows each word. */
export const gapBefore = (index: number): string => (index === 0 ? '' : index % 4 === 0 ? '  ' : ' ');

export const hexBytes = (bytes: ArrayLike<number>): string =>
  Array.from(bytes, (byte, index) => gapBefore(index) + hexByte(byte)).join('');
