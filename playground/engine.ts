/** The page's side of the worker. */
import type { Job, Reply, Request, Service } from './protocol';

/** How long a job for an earlier text may hold up the present one. A loop can ask for minutes of work. */
const PATIENCE_MS = 1000;

/** The methods whose answers are about the text that was last analysed. */
const ABOUT_THE_TEXT: readonly (keyof Service)[] = ['analyse', 'describe', 'tryOn'];

interface Waiting {
  readonly request: Request;
  resolve(result: unknown): void;
  reject(error: Error): void;
}

export class Engine {
  private worker: Worker | undefined;
  private starting: Worker | undefined;
  private nextId: number = 0;
  private readonly waiting = new Map<number, Waiting>();
  /** The analyses that nobody waits for any more, and that the worker has not finished. */
  private readonly abandoned = new Set<number>();
  /** A worker remembers that a script failed to load, so only a new one tries again. */
  private readonly failedProcessors = new Set<string>();

  call<Method extends keyof Service>(
    method: Method,
    ...operands: Parameters<Service[Method]>
  ): ReturnType<Service[Method]> {
    const request = { id: this.nextId++, method, operands };
    if (!this.worker) this.start();
    else if (!this.starting) this.worker.postMessage(request);
    const answer = new Promise((resolve, reject) => this.waiting.set(request.id, { request, resolve, reject }));
    return answer as ReturnType<Service[Method]>;
  }

  async analyse(job: Job): ReturnType<Service['analyse']> {
    this.forgetText();
    if (this.failedProcessors.delete(job.processor)) this.start();
    try {
      return await this.call('analyse', job);
    } catch (error) {
      this.failedProcessors.add(job.processor);
      throw error;
    }
  }

  /** The promises of answers about the earlier text never settle, so nothing stale can be shown. */
  forgetText(): void {
    for (const [id, { request }] of this.waiting) {
      if (!ABOUT_THE_TEXT.includes(request.method)) continue;
      this.waiting.delete(id);
      if (request.method !== 'analyse' || this.starting) continue;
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
    this.abandoned.clear();
    for (const { request, reject } of this.waiting.values()) {
      if (worker) worker.postMessage(request);
      else reject(new Error('The script of the assembler could not be loaded.'));
    }
    if (!worker) this.waiting.clear();
  }
}
