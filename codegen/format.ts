/*
 * Lays generated files out with Prettier, which is slow. Generations have half their declarations in common, and encoders most
 * of their statements, so each is formatted once. Other threads start on them while the generator is still at work.
 */

import { availableParallelism } from 'node:os';
import { isMainThread, parentPort, type Worker, workerData } from 'node:worker_threads';
import { format, type Options } from 'prettier';
import { startWorker } from './workers';

/** `babel-ts` takes half the time of the `typescript` parser. */
export const STYLE: Options = { parser: 'babel-ts', printWidth: 120, singleQuote: true, objectWrap: 'collapse' };

/** A template puts this before a declaration whose lines are as Prettier would make them. */
const LAID_OUT = '// laid out\n';
const SEPARATOR = '\n\nendOfParagraph;\n\n';
/** How many characters Prettier gets at a time. */
const BATCH_SIZE = 20_000;
const MOST_BATCHES = 2 ** 16;
/** Less work than this is not worth a thread. */
const BATCHES_BEFORE_THREADS = 20;
const MOST_THREADS = 4;

type Batch = readonly [index: number, paragraphs: readonly string[]];

/** A blank line before an unindented word or comment lies between two declarations. */
const paragraphsOf = (text: string): string[] => text.trim().split(/\n{2,}(?=[\w/])/);

/** A doc comment and an arrow function without inner blocks, as every chooser and encoder is. */
const STRAIGHT_LINE_FUNCTION = /^(\/\*\*.*\*\/\n|\/\*\*\n(?: \*.*\n)+)(.* => \{)\n((?: .*[^{\n]\n)+)\}$/;
const AFTER_STATEMENT = /(?<=;(?: \/\/.*)?\n)/;

/** Puts a paragraph together from its pieces, each as `formatted` gives it. */
function layOut(paragraph: string, formatted: (piece: string) => string): string {
  if (paragraph.startsWith(LAID_OUT)) return paragraph.slice(LAID_OUT.length);
  const [, doc, head, body] = STRAIGHT_LINE_FUNCTION.exec(paragraph) ?? [];
  if (body === undefined) return formatted(paragraph);
  // A block gives a statement the indent that it has in its function.
  const statements = body.split(AFTER_STATEMENT).map((each) => formatted(`{\n${each}}`).slice('{\n'.length, -1));
  return doc + formatted(`${head}BODY}`).replace('  BODY;\n', () => statements.join(''));
}

/** Every thread is offered every batch. The first to claim one formats it. */
const claim = (claims: Int32Array, index: number): boolean => Atomics.exchange(claims, index, 1) === 0;

async function formatBatch([index, paragraphs]: Batch): Promise<Batch> {
  const formatted = (await format(paragraphs.join(SEPARATOR), STYLE)).trimEnd().split(SEPARATOR);
  if (formatted.length !== paragraphs.length) throw new Error('a template has a blank line within a declaration');
  return [index, formatted];
}

export class Formatter {
  private readonly results = new Map<string, string | undefined>();
  private readonly batches: Batch[] = [];
  private readonly claims = new Int32Array(new SharedArrayBuffer(4 * MOST_BATCHES));
  private readonly workers: Worker[] = [];
  /** The batch that is being filled, and how many characters it has. */
  private open: string[] = [];
  private size = 0;

  /** Starts on the text of a file. */
  add(text: string): void {
    for (const paragraph of paragraphsOf(text)) layOut(paragraph, (piece) => this.addPiece(piece));
  }

  /** Joins in from the last batch, until all are done. */
  async finish(): Promise<void> {
    if (this.open.length > 0) this.closeBatch();
    let left = this.batches.length;
    await new Promise<void>((resolve, reject): void => {
      const keep = ([index, formatted]: Batch): void => {
        this.batches[index][1].forEach((paragraph, at) => this.results.set(paragraph, formatted[at]));
        if (--left === 0) resolve();
      };
      const work = async (): Promise<void> => {
        for (const batch of this.batches.toReversed()) if (claim(this.claims, batch[0])) keep(await formatBatch(batch));
      };
      for (const worker of this.workers) worker.on('message', keep).on('error', reject);
      work().catch(reject);
      if (left === 0) resolve();
    });
    await Promise.all(this.workers.map((worker) => worker.terminate()));
  }

  /** The formatted text of a file that was added before `finish`. */
  resultFor(text: string): string {
    const paragraphs = paragraphsOf(text).map((each) => layOut(each, (piece) => this.results.get(piece)!));
    return `${paragraphs.join('\n\n')}\n`;
  }

  private addPiece(piece: string): string {
    if (!this.results.has(piece)) {
      this.results.set(piece, undefined);
      this.open.push(piece);
      if ((this.size += piece.length) >= BATCH_SIZE) this.closeBatch();
    }
    return piece;
  }

  private closeBatch(): void {
    const batch: Batch = [this.batches.length, this.open];
    this.batches.push(batch);
    [this.open, this.size] = [[], 0];
    for (const worker of this.workers) worker.postMessage(batch);
    if (this.batches.length !== BATCHES_BEFORE_THREADS) return;
    while (this.workers.length + 1 < Math.min(availableParallelism(), MOST_THREADS)) {
      const worker = startWorker(__filename, this.claims);
      for (const each of this.batches) worker.postMessage(each);
      this.workers.push(worker);
    }
  }
}

if (!isMainThread && workerData instanceof Int32Array) {
  // One at a time, so that this thread claims no batch before it is free.
  let last = Promise.resolve();
  parentPort!.on('message', (batch: Batch): void => {
    last = last.then(async (): Promise<void> => {
      if (claim(workerData, batch[0])) parentPort!.postMessage(await formatBatch(batch));
    });
  });
}
