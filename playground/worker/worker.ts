/** The worker's entry point. The assembler and the decoder run only here, so typing never waits for them. */
import { messageOf } from '../format';
import type { Job, Reply, Request, Service } from '../protocol';
import { disassemble, objectsIn } from './containers';
import { describeLine, describeOn } from './describe';
import { opened } from './opened';
import { loadingScriptFor, ScriptError } from './scripts';
import { summarise } from './summary';
import { inPageWords } from './wording';

const FILES = 'this kind of file';

let newest: Job;

const service: Service = {
  async analyse(job) {
    newest = job;
    // Lets jobs that are already waiting overtake this one.
    await new Promise((resolve) => setTimeout(resolve));
    return newest === job ? summarise(await opened(job)) : undefined;
  },

  describe: async (line) => describeLine(await opened(newest), line),

  tryOn: async (processor, line) => describeOn(processor, await opened(newest), line),

  spans: async (lines) => (await opened(newest)).source.spans(undefined, lines),

  async mend(problem) {
    const { job, source, problems } = await opened(newest);
    const [{ edits, refusal }] = source.fixes(problems[problem]);
    if (refusal !== undefined) throw new Error(`Not mended: ${inPageWords(refusal, job)}.`);
    return edits;
  },

  async complete(job, position) {
    const { source } = await opened(job);
    return source.completions({ file: source.file, ...position });
  },

  async build(job) {
    const { bytes, diagnostics } = (await opened(job)).source.codeObject();
    const error = diagnostics.find(({ severity }) => severity === 'error');
    if (error) throw new Error(`Nothing was downloaded: ${inPageWords(error.message, job)}`);
    return bytes;
  },

  listObjects: (file) => loadingScriptFor(FILES, objectsIn(file)),

  disassemble: (file, number) => loadingScriptFor(FILES, disassemble(file, number)),
};

const reply = (message: Reply): void => postMessage(message);

onmessage = ({ data: { id, method, operands } }: MessageEvent<Request>): void => {
  (service[method] as (...operands: readonly unknown[]) => Promise<unknown>)(...operands).then(
    (result) => reply({ id, result }),
    (error: unknown) => reply({ id, failure: messageOf(error), lacksScript: error instanceof ScriptError }),
  );
};
reply('ready');
