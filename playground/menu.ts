/** A button with a list of actions. In a `select`, each arrow key would run one. */
import { byId, element } from './dom';

export interface MenuItem {
  readonly title: string;
  readonly detail: string;
  /** Given in a menu of which one item is in effect. */
  readonly isChecked?: boolean;
  choose(): void;
}

const MARGIN = 8;

export class Menu {
  private readonly button: HTMLButtonElement;
  private readonly list = element('div', 'menu');

  constructor(id: string) {
    const { list } = this;
    this.button = byId(id);
    Object.assign(list, { id: `${id}-menu`, role: 'menu', popover: 'auto' });
    Object.assign(this.button, { ariaHasPopup: 'menu', popoverTargetElement: list });
    this.button.after(list);
    this.button.onclick = this.button.onkeydown = (event: Event): void => {
      if (event instanceof KeyboardEvent && event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return;
      event.preventDefault();
      if (list.togglePopover()) this.enter();
    };
    list.onkeydown = (event): void => this.move(event);
  }

  /** Without items it is hidden. */
  offer(label: string, items: readonly MenuItem[]): void {
    this.button.textContent = this.list.ariaLabel = label;
    this.button.hidden = items.length === 0;
    this.list.togglePopover(false);
    this.list.replaceChildren(...items.map((item) => this.draw(item)));
  }

  private get items(): HTMLElement[] {
    return [...this.list.children] as HTMLElement[];
  }

  private draw({ title, detail, isChecked, choose }: MenuItem): HTMLElement {
    const item = element('button', '', element('b', '', title), element('small', '', detail));
    item.role = isChecked === undefined ? 'menuitem' : 'menuitemradio';
    item.ariaChecked = isChecked?.toString() ?? null;
    item.tabIndex = -1;
    item.onclick = (): void => {
      this.list.hidePopover();
      choose();
    };
    return item;
  }

  /** Puts the open list under its button, and the focus into it. */
  private enter(): void {
    const { list, items } = this;
    const { left, bottom } = this.button.getBoundingClientRect();
    const room = document.documentElement.clientWidth - list.offsetWidth - MARGIN;
    list.style.left = `${scrollX + Math.max(MARGIN, Math.min(left, room))}px`;
    list.style.top = `${scrollY + bottom + MARGIN / 2}px`;
    (items.find(({ ariaChecked }) => ariaChecked === 'true') ?? items[0]).focus();
  }

  private move(event: KeyboardEvent): void {
    const { items } = this;
    const at = items.indexOf(document.activeElement as HTMLElement);
    const next = { ArrowDown: (at + 1) % items.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (event.key === 'Tab') this.list.hidePopover();
    if (next === undefined) return;
    event.preventDefault();
    items.at(next)!.focus();
  }
}
