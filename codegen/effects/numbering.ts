/** Gives each thing the next number when it is first met. */
export class Numbering<Item> {
  readonly items: Item[] = [];
  private readonly numbers = new Map<string, number>();

  /** @param most How many the engine has room for. */
  constructor(
    private readonly what: string,
    private readonly most: number = Infinity,
  ) {}

  of(item: Item): number {
    const key = JSON.stringify(item);
    if (!this.numbers.has(key)) this.numbers.set(key, this.items.push(item) - 1);
    if (this.items.length > this.most)
      throw new Error(`the hazards of a generation name more than ${this.most} ${this.what}`);
    return this.numbers.get(key)!;
  }
}
