/** The page's side of the worker. */
import type { Job, Reply, Request, Service } from './protocol';

/** How long a job for an earlier text may hold up the present one. A loop can ask for minutes of work. */
const PATIENCE_MS = 1000;

/** The methods whose answers are about the text that was last analysed. */
const ABOUT_THE_TEXT: readonly (keyof Service)[] = ['analyse', 'describe', 'tryOn', 'spans', 'mend'];
/** Those that assemble a text as it is being typed. */
const WHILE_TYPING: readonly (keyof Service)[] = ['analyse', 'complete'];

interface Waiting {
  readonly request: Request;
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/** Names the scripts that a request needs, where the user can ask for the same again. */
function scriptsOf({ method, operands }: Request): string {
  if (method === 'analyse') return (operands[0] as Job).processor;
  return method === 'listObjects' || method === 'disassemble' ? method : '';
}

export class Engine {
  private worker: Worker | undefined;
  private starting: Worker | undefined;
  private nextId: number = 0;
  private readonly waiting = new Map<number, Waiting>();
  /** The requests about an earlier text that the worker has not finished. */
  private readonly abandoned = new Set<number>();
  /** A worker remembers that a script failed to load, so only a new one tries again. */
  private readonly failed = new Set<string>();
  /** A new worker has to know it, to answer about the text. */
  private analysis: Request | undefined;

  call<Method extends keyof Service>(
    method: Method,
    ...operands: Parameters<Service[Method]>
  ): ReturnType<Service[Method]> {
    const request = { id: this.nextId++, method, operands };
    if (method === 'analyse') this.analysis = request;
    if (!this.worker || this.failed.delete(scriptsOf(request))) this.start();
    else if (!this.starting) this.worker.postMessage(request);
    const answer = new Promise((resolve, reject) => this.waiting.set(request.id, { request, resolve, reject }));
    return answer as ReturnType<Service[Method]>;
  }

  analyse(job: Job): ReturnType<Service['analyse']> {
    this.forgetText();
    return this.call('analyse', job);
  }

  /** The promises of answers about the earlier text never settle, so nothing stale can be shown. */
  forgetText(): void {
    this.analysis = undefined;
    for (const [id, { request }] of this.waiting) {
      if (ABOUT_THE_TEXT.includes(request.method)) this.waiting.delete(id);
      if (!WHILE_TYPING.includes(request.method) || this.starting) continue;
      this.abandoned.add(id);
      setTimeout(() => this.abandoned.has(id) && this.start(), PATIENCE_MS);
    }
  }

  /** The old worker stays until the new one runs: the host may be gone, and the old one has its scripts. */
  private start(): void {
    if (this.starting) return;
    const worker = (this.starting = new Worker(new URL('worker.js', import.meta.url), { type: 'module' }));
    worker.onmessage = ({ data }: MessageEvent<Reply>): void => {
      if (data === 'ready') return this.goOnWith(worker);
      const waiting = this.waiting.get(data.id);
      this.waiting.delete(data.id);
      this.abandoned.delete(data.id);
      if (data.lacksScript && waiting && scriptsOf(waiting.request)) this.failed.add(scriptsOf(waiting.request));
      if (data.failure === undefined) waiting?.resolve(data.result);
      else waiting?.reject(new Error(data.failure));
    };
    worker.onerror = (): void => {
      if (worker === this.starting) this.goOnWith(this.worker);
    };
  }

  private goOnWith(worker: Worker | undefined): void {
    if (worker !== this.worker) this.worker?.terminate();
    this.worker = worker;
    this.starting = undefined;
    if (this.analysis && !this.waiting.has(this.analysis.id)) worker?.postMessage(this.analysis);
    for (const { request, resolve, reject } of this.waiting.values()) {
      // It would hold up this worker as it did the last.
      if (this.abandoned.has(request.id)) {
        this.waiting.delete(request.id);
        resolve(undefined);
      } else if (worker) worker.postMessage(request);
      else reject(new Error('The script of the assembler could not be loaded.'));
    }
    this.abandoned.clear();
    if (!worker) this.waiting.clear();
  }
}
