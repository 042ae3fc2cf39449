/** The directives of the AMDGPU target. */
import { descriptorFields } from '../../object/descriptor-fields';
import type { CodeObjectVersion } from '../../object/header';
import { COMMA } from '../../syntax/characters';
import { quoteName } from '../../syntax/name';
import { SourceError } from '../../syntax/source-error';
import type { TargetChoice } from '../../target/select';
import type { Assembler } from '../assembler';
import { Delimiters, takeBlock } from '../blocks';
import type { Directive, DirectiveTable } from './directive';
import { alignmentPower } from './padding';
import { reservedObject } from './symbols';
import { declareTarget } from './target';

const METADATA = new Delimiters([], ['.end_amdgpu_metadata']);
const V2 = 'code object v2 is not supported';

function codeObjectVersion(assembler: Assembler): void {
  const at = assembler.scanner.tokenStart();
  const version = assembler.absolute();
  assembler.scanner.expectEndOfStatement();
  if (version < 4 || version > 6)
    throw new SourceError(at, `code object v${version} is not supported: the versions are 4, 5 and 6`);
  assembler.codeObjectVersion = version as CodeObjectVersion;
  assembler.list(`.amdhsa_code_object_version ${version}`);
}

/** The YAML is only read at the end, so that a source without any never loads the library for it. */
function metadata(assembler: Assembler, at: number): void {
  const { input, scanner } = assembler;
  assembler.attempt(() => scanner.expectEndOfStatement());
  const block = takeBlock(input, METADATA, at, 'expected directive .end_amdgpu_metadata not found');
  if (assembler.system !== 'amdhsa')
    throw new SourceError(at, '.amdgpu_metadata directive is not available on non-amdhsa OSes');
  assembler.keep(at);
  assembler.metadata.push(block);
  if (assembler.listing) {
    assembler.list(
      `.amdgpu_metadata\n${scanner.text(block.at, block.end).replace(/\r\n?/g, '\n')}\t.end_amdgpu_metadata`,
    );
  }
}

/** LLVM's `LocalMemorySize`: the LDS of a compute unit, or of the two that make a work-group processor. */
function ldsSize(target: TargetChoice): number {
  const addressable = Number(/addressablelocalmemorysize(\d+)/.exec([...target.features].join())![1]);
  const { refusal, initial } = descriptorFields(target).get('.amdhsa_workgroup_processor_mode')!;
  return !refusal && initial === 1 ? 2 * addressable : addressable;
}

function lds(assembler: Assembler): void {
  const { scanner } = assembler;
  const { symbol, size } = reservedObject(assembler, ldsSize(assembler.target));
  const alignment = scanner.accept(COMMA) ? 2 ** alignmentPower(assembler, true) : 4;
  scanner.expectEndOfStatement();
  Object.assign(symbol, { kind: 'lds', offset: alignment });
  assembler.list(`.amdgpu_lds ${quoteName(symbol.name)}, ${size}, ${alignment}`);
}

/** Refuses a directive, with the block that it opens. */
const refuse =
  (message: string, end?: string): Directive =>
  ({ input }, at) => {
    if (end) takeBlock(input, new Delimiters([], [end]), at, message);
    throw new SourceError(at, message);
  };

const NO_PAL = 'PAL metadata is not supported; only amdhsa kernels can be described, with .amdhsa_kernel';

export const AMDGPU_DIRECTIVES: DirectiveTable = {
  '.amdgcn_target': declareTarget,
  '.amdhsa_code_object_version': codeObjectVersion,
  '.amdhsa_kernel': ({ kernels }, at) => kernels.begin(at),
  '.end_amdhsa_kernel': ({ kernels }, at) => kernels.end(at),
  '.amdgpu_metadata': metadata,
  '.end_amdgpu_metadata': refuse('.end_amdgpu_metadata without .amdgpu_metadata'),
  '.amdgpu_lds': lds,
  '.hsa_code_object_version .hsa_code_object_isa .amdgpu_hsa_kernel .amd_amdgpu_isa .hsatext': refuse(
    `${V2}; .amdhsa_kernel replaces it`,
  ),
  '.amd_kernel_code_t': refuse(`${V2}; .amdhsa_kernel replaces it`, '.end_amd_kernel_code_t'),
  '.amd_amdgpu_hsa_metadata': refuse(`${V2}; .amdgpu_metadata replaces it`, '.end_amd_amdgpu_hsa_metadata'),
  '.amd_amdgpu_pal_metadata': refuse(NO_PAL),
  '.amdgpu_pal_metadata': refuse(NO_PAL, '.end_amdgpu_pal_metadata'),
};
