/** The directives of the AMDGPU target. */
import { SymbolSort } from '../../engine/protocol';
import { SourceError } from '../../engine/source-error';
import type { CodeObjectVersion } from '../../object/header';
import { COMMA } from '../../syntax/characters';
import { quoteName } from '../../syntax/name';
import { computeUnitsPerWorkgroup, hardwareOf } from '../../target/hardware';
import type { Assembler } from '../assembler';
import type { Directive, DirectiveTable } from './directive';
import { beginKernel, endKernel } from './kernel';
import { reservedObject } from './symbols';
import { declareTarget } from './target';
import type * as Drivers from './drivers';
import type * as MetadataListing from '../kernels/metadata-listing';

const V2 = 'code object v2 is not supported';
const V2_LACKS =
  'code object v2 has neither .amdhsa_kernel nor .amdgpu_metadata: the versions with them are 4, 5 and 6';

function codeObjectVersion(assembler: Assembler, start: number): void {
  if ((assembler.job.options.system ?? 'amdhsa') !== 'amdhsa')
    throw new SourceError(start, 'unknown directive for this triple: .amdhsa_code_object_version needs amdhsa');
  const at = assembler.scanner.tokenStart();
  const version = assembler.absolute();
  assembler.scanner.expectEndOfStatement();
  if (version !== 2 && (version < 4 || version > 6))
    throw new SourceError(at, `code object v${version} is not supported: the versions are 4, 5 and 6`);
  if (version === 2 && assembler.descriptors.length + assembler.metadata.length > 0)
    throw new SourceError(at, V2_LACKS);
  assembler.codeObjectVersion = version as CodeObjectVersion;
  assembler.list(`.amdhsa_code_object_version ${version}`);
}

/** The YAML is only read at the end, so that a source without any never loads the library for it. */
function metadata(assembler: Assembler, at: number): void {
  const { scanner } = assembler;
  // After a fault in this line the block is still no code to assemble.
  if (!scanner.atEndOfStatement()) assembler.reportFault(new SourceError(scanner.at, 'expected newline'));
  const block = assembler.takeBlock('.end_amdgpu_metadata', at);
  if (assembler.system !== 'amdhsa')
    throw new SourceError(at, '.amdgpu_metadata directive is not available on non-amdhsa OSes');
  if (assembler.codeObjectVersion === 2) throw new SourceError(at, V2_LACKS);
  assembler.keep(at);
  assembler.metadata.push(block);
  if (assembler.listing)
    (require('#assembler/kernels/metadata-listing') as typeof MetadataListing).listBlock(assembler, block);
}

function ldsAlignment(assembler: Assembler): number {
  const at = assembler.scanner.tokenStart();
  const given = assembler.absolute();
  const alignment = Number(given);
  if (alignment >= 2 ** 31)
    throw new SourceError(at, `alignment is too large: it is ${given}, and must be below 2 GiB`);
  if (alignment <= 0 || alignment & (alignment - 1))
    throw new SourceError(at, `alignment must be a power of two: it is ${given}`);
  return alignment;
}

function lds(assembler: Assembler): void {
  const { scanner, target } = assembler;
  // As for llvm-mc, the limit is all the LDS of the place where a work-group runs.
  const { symbol, size } = reservedObject(assembler, hardwareOf(target).ldsSize * computeUnitsPerWorkgroup(target));
  const alignment = scanner.accept(COMMA) ? ldsAlignment(assembler) : 4;
  scanner.expectEndOfStatement();
  symbol.define(SymbolSort.lds, alignment);
  assembler.list(`.amdgpu_lds ${quoteName(symbol.name)}, ${size}, ${alignment}`);
}

/** Refuses a directive, with the block that it opens. */
const refuse =
  (message: string, end?: string): Directive =>
  (assembler, at) => {
    if (end) assembler.takeBlock(end, at, message);
    throw new SourceError(at, message);
  };

const drivers = (): typeof Drivers => require('#assembler/directives/drivers');

export const AMDGPU_DIRECTIVES: DirectiveTable = {
  '.amdgcn_target': declareTarget,
  '.amdhsa_code_object_version': codeObjectVersion,
  '.amdhsa_kernel': (assembler, at) => {
    beginKernel(assembler, at);
    if (assembler.codeObjectVersion === 2) throw new SourceError(at, V2_LACKS);
  },
  '.end_amdhsa_kernel': endKernel,
  '.amdgpu_metadata': metadata,
  '.end_amdgpu_metadata': refuse('.end_amdgpu_metadata without .amdgpu_metadata'),
  '.amdgpu_lds': lds,
  '.hsa_code_object_version .hsa_code_object_isa .hsatext': refuse(`${V2}; .amdhsa_kernel replaces it`),
  '.amd_amdgpu_hsa_metadata': (assembler, at) => {
    if (assembler.system !== 'amdhsa')
      throw new SourceError(at, '.amd_amdgpu_hsa_metadata directive is not available on non-amdhsa OSes');
    refuse(`${V2}; .amdgpu_metadata replaces it`, '.end_amd_amdgpu_hsa_metadata')(assembler, at);
  },
  '.amd_kernel_code_t': (assembler, at) => drivers().kernelCodeBlock(assembler, at),
  '.amdgpu_hsa_kernel': (assembler, at) => drivers().kernelSymbol(assembler, at),
  '.amd_amdgpu_isa': (assembler, at) => drivers().targetNote(assembler, at),
  '.amd_amdgpu_pal_metadata': (assembler, at) => drivers().palRegisters(assembler, at),
  '.amdgpu_pal_metadata': (assembler, at) => drivers().palBlock(assembler, at),
};
