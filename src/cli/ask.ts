/** `-list`, `-describe`, `-mcpu=help` and `-mattr=help`. */
import { switchableFeatures } from '../../generated/processors';
import { describeMnemonic, formatMnemonic } from '../inspect/describe';
import { formatProcessors, listMnemonics, listProcessors } from '../inspect/lists';
import { selectTarget } from '../target/select';
import type { Flags } from './flags';
import { readInstructionSet } from './load';
import { toJson } from './outcome';

const oneALine = (names: readonly string[]): string => names.map((name) => `${name}\n`).join('');

export async function answerQuestion({ processor, attributes, describe, json }: Flags): Promise<string> {
  const answer = <Data>(data: Data, format: (data: Data) => string): string => (json ? toJson(data) : format(data));
  if (attributes.includes('help')) return answer(switchableFeatures, oneALine);
  const chosen = processor !== undefined && processor !== 'help';
  const set = chosen ? readInstructionSet(selectTarget(processor, attributes)) : undefined;
  if (describe !== undefined) return answer(await describeMnemonic(describe, set), formatMnemonic);
  return set ? answer(listMnemonics(set), oneALine) : answer(listProcessors(), formatProcessors);
}
