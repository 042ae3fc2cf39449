import type { AssembleOptions } from '../assembler/options';
import { type Backends, finish } from '../assembler/output';
import { findProcessorIn, translate } from '../assembler/translate';
import { loadInstructionSet } from '../target/load';
import { selectTarget } from '../target/select';
import { CommandError } from './command-error';
import { includeResolver } from './files';
import type { FileType, Flags } from './flags';
import { inputName, type Outcome } from './outcome';

async function loadWriter(fileType: FileType): Promise<Backends['writeObject']> {
  if (fileType === 'obj') return (await import('../object/relocatable.js')).writeRelocatable;
  return fileType === 'hsaco' ? (await import('../object/link.js')).writeSharedObject : undefined;
}

export async function assembleInput(flags: Flags, source: Uint8Array): Promise<Outcome> {
  const { fileType, attributes } = flags;
  const inspects = flags.explain || fileType === 'ts';
  const options: AssembleOptions = {
    output: inspects ? 'null' : fileType,
    fileName: inputName(flags),
    showEncoding: flags.showEncoding,
    include: includeResolver(flags.includeDirectories),
    symbols: flags.symbols,
    system: flags.system,
    lineMap: inspects,
  };
  const { processor, obstacle } = flags.processor
    ? { processor: flags.processor, obstacle: undefined }
    : findProcessorIn(source, options);
  if (!processor && obstacle?.severity === 'error') return { diagnostics: [obstacle] };
  if (!processor) {
    const ways = 'pass -mcpu=gfx942 or the like, or add .amdgcn_target';
    throw new CommandError(`${inputName(flags)}: no processor is given: ${ways}`);
  }
  const set = await loadInstructionSet(selectTarget(processor, attributes));
  const translation = translate(set, source, options, attributes);
  const { metadata, target } = translation.assembler;
  const { result, object } = finish(translation, {
    assembleMetadata: metadata.length > 0 ? (await import('../object/metadata/index.js')).assembleMetadata : undefined,
    writeObject: await loadWriter(fileType),
  });

  const { printed, diagnostics } = result;
  if (options.output === 'asm') return { output: result.listing, printed, diagnostics };
  if (!result.ok || fileType === 'null') return { printed, diagnostics };
  if (!inspects) return { output: result.bytes, printed, diagnostics };
  const { inspectObject } = await import('./inspect.js');
  return { output: await inspectObject(flags, await loadInstructionSet(target), object!, result.labels), diagnostics };
}
