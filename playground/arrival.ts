/** The work that the page starts with, or that a link leads to. */
import { processorNamed, waveSizeOn } from './declared-target';
import { draftForAddress } from './draft';
import { EXAMPLE } from './example';
import { fromFragment } from './link';
import { originOf, type Work } from './work';

/** The work that the address holds, and what is wrong with the link. */
export async function readAddress(): Promise<{ work?: Work; fault?: string }> {
  if (!location.hash) return { work: EXAMPLE };
  const linked = await fromFragment(location.hash).catch(() => undefined);
  if (!linked) return { fault: 'This link is damaged or cut short' };
  const known = processorNamed(linked.processor);
  const processor = known ?? processorNamed(EXAMPLE.processor)!;
  const waveSize = waveSizeOn(processor, linked.waveSize);
  const fault = `This link is for '${linked.processor}', which is no known processor, so it is shown for ${processor.name}`;
  return {
    work: { processor: processor.name, waveSize, source: linked.source, isPristine: true },
    fault: known ? '' : fault,
  };
}

/** The address is left as it came until there is something else to put there, which `isInAddress` then denies. */
export async function firstWork(): Promise<{ work: Work; isInAddress: boolean; notice?: string }> {
  const [draft, { work: linked, fault }] = [draftForAddress(), await readAddress()];
  const addressed = linked ?? EXAMPLE;
  if (draft?.overflow === 'lost') {
    const notice = `${draft.fileName ?? 'The last source'} was too large for the browser to keep. Open it again.`;
    return { work: addressed, isInAddress: true, notice };
  }
  const isSameLink = linked && draft?.fragment === location.hash;
  const work = !draft?.overflow ? (draft ?? addressed) : isSameLink ? { ...linked, ...originOf(draft) } : addressed;
  if (work.source !== addressed.source) return { work, isInAddress: false };
  if (fault) return { work, isInAddress: true, notice: linked ? `${fault}.` : `${fault}, so here is the example.` };
  return { work, isInAddress: work.processor === addressed.processor && work.waveSize === addressed.waveSize };
}
