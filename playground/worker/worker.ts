/** The worker's entry point. The assembler and the decoder run only here, so typing never waits for them. */
import { disassembleObject, loadTarget, type Target } from '../../src';
import { declaredTarget, processorNamed, waveSizeOn } from '../declared-target';
import { messageOf } from '../format';
import type { Job, Reply, Request, Service } from '../protocol';
import { analyse, type Analysis, summarise } from './analysis';
import { objectIn, objectsIn } from './containers';
import { describeLine } from './describe';
import { tryOn } from './elsewhere';
import { insertionFor } from './fix';
import { inPageWords } from './problems';
import { resourcesOf } from './resources';

let newest: Job | undefined;
let analysed: { job: Job; analysis: Analysis } | undefined;

async function targetFor({ processor, waveSize, source }: Job, name: string = processor): Promise<Target> {
  const { features } = declaredTarget(source, processor) ?? {};
  // Lane masks differ, so another processor gets the same wave size if it has that.
  const options = { waveSize: waveSizeOn(processorNamed(name)!, waveSize), features };
  return loadTarget(name, options).catch((cause: unknown) => {
    throw new Error(`The script for ${name} could not be loaded.`, { cause });
  });
}

const service: Service = {
  async analyse(job) {
    newest = job;
    const target = await targetFor(job);
    // Lets jobs that are already waiting overtake this one.
    await new Promise((resolve) => setTimeout(resolve));
    if (newest !== job) return undefined;
    const analysis = analyse(target, job.source);
    analysed = { job, analysis };
    return { ...summarise(analysis), resources: await resourcesOf(analysis) };
  },

  describe: async (line) => describeLine(analysed!.analysis, line),

  async tryOn(processor, line) {
    const { job, analysis } = analysed!;
    return tryOn(await targetFor(job, processor), analysis, line);
  },

  mend: async (job, hazard) => insertionFor(await targetFor(job), job.source, hazard),

  async build(job) {
    const target = await targetFor(job);
    const { outline, problems } = analyse(target, job.source);
    const { bytes, diagnostics } = target.assemble(outline.rows.join('\n'), { output: 'hsaco' });
    const error = [...problems, ...diagnostics].find(({ severity }) => severity === 'error');
    if (error) throw new Error(`Nothing was downloaded: ${inPageWords(error.message, job.processor)}`);
    return bytes;
  },

  listObjects: objectsIn,

  async disassemble(file, number) {
    const object = number === undefined ? new Uint8Array(await file.arrayBuffer()) : await objectIn(file, number);
    const { ok, diagnostics, processor, waveSize, text } = await disassembleObject(object);
    if (!ok) throw new Error(diagnostics[0].message);
    return { processor: processor!, waveSize: waveSize!, source: text };
  },
};

const reply = (message: Reply): void => postMessage(message);

onmessage = ({ data: { id, method, operands } }: MessageEvent<Request>): void => {
  (service[method] as (...operands: readonly unknown[]) => Promise<unknown>)(...operands).then(
    (result) => reply({ id, result }),
    (error: unknown) => reply({ id, failure: messageOf(error) }),
  );
};
reply('ready');
