/** `.amdhsa_kernel` blocks. */
import type { Address } from '../../engine/exports';
import { FixupSort, Operator, SymbolSort } from '../../engine/protocol';
import { SourceError } from '../../engine/source-error';
import { checkKernelDirective, DESCRIPTOR_ENTRY_OFFSET, DESCRIPTOR_SIZE } from '../../object/descriptor';
import { descriptorFields } from '../../object/descriptor-fields';
import { SectionType, SymbolType, Visibility } from '../../object/model';
import { quoteName } from '../../syntax/name';
import { nearest } from '../../target/suggest';
import type { Assembler, KernelBlock } from '../assembler';
import { SPECIFIERS } from '../expressions/evaluator';
import type { SymbolTerm } from '../expressions/symbols';

export function reportUnclosedKernel({ openKernel, reporter }: Assembler): void {
  if (openKernel) reporter.error(openKernel.position, 'this .amdhsa_kernel has no .end_amdhsa_kernel');
}

export function beginKernel(assembler: Assembler, at: Address): void {
  const { scanner, symbols } = assembler;
  reportUnclosedKernel(assembler);
  const nameAt = scanner.tokenStart();
  const code = symbols.obtain(scanner.name('expected the name of the kernel'), nameAt);
  assembler.openKernel = { code, position: assembler.keep(nameAt), settings: new Map(), faulty: false };
  if (assembler.system !== 'amdhsa') {
    throw new SourceError(at, 'directive only supported for amdhsa OS: use -triple=amdgcn-amd-amdhsa');
  }
}

/** Reads an `.amdhsa_*` line of the open block. As for llvm-mc, another may follow on the same line. */
export function kernelSetting(assembler: Assembler, block: KernelBlock, directive: string, at: Address): void {
  const { target, scanner } = assembler;
  const { faulty } = block;
  block.faulty = true;
  if (block.settings.has(directive)) throw new SourceError(at, '.amdhsa_ directives cannot be repeated');
  const refusal = checkKernelDirective(target, directive);
  if (refusal) {
    const known = descriptorFields(target);
    const [near] = known.has(directive) ? [] : nearest(directive, known.keys());
    throw new SourceError(at, near ? `${refusal}; did you mean ${near}?` : refusal);
  }
  const position = assembler.keep(scanner.tokenStart());
  block.settings.set(directive, { value: assembler.expression(), position });
  block.faulty = faulty;
}

/** Every field, in its usual order. Where stating a default would say more than the source has, it is left out. */
function listedSettings({ target, codeObjectVersion }: Assembler, { settings }: KernelBlock): [string, SymbolTerm][] {
  const fields = [...descriptorFields(target).values()].filter(({ refusal }) => !refusal);
  // llvm-mc lists the preloaded arguments before the user SGPR that they follow.
  const last = fields.findIndex(({ directive }) => directive === '.amdhsa_user_sgpr_private_segment_size');
  fields.splice(
    fields.findLastIndex(({ directive }) => directive.startsWith('.amdhsa_user_sgpr_')),
    0,
    ...fields.splice(last, 1),
  );
  const userSgprs = fields.map(
    ({ directive, userSgprs: each }) => each && each * Number(settings.get(directive)?.value ?? 0),
  );
  const implied = userSgprs.reduce((sum, count) => sum + count);
  const defaults: Record<string, number | undefined> = {
    '.amdhsa_user_sgpr_count': Number.isNaN(implied) ? undefined : implied,
    ...(codeObjectVersion < 5 && { '.amdhsa_uses_dynamic_stack': undefined }),
    ...(target.xnack === 'unsupported' && { '.amdhsa_reserve_xnack_mask': undefined }),
    ...(settings.has('.amdhsa_shared_vgpr_count') && { '.amdhsa_wavefront_size32': undefined }),
  };
  return fields.flatMap(({ directive, initial }): [string, SymbolTerm][] => {
    const value = settings.get(directive)?.value ?? (directive in defaults ? defaults[directive] : initial);
    return value === undefined ? [] : [[directive, value]];
  });
}

export function endKernel(assembler: Assembler, at: Address): void {
  const { sections, symbols, openKernel: block } = assembler;
  if (!block) throw new SourceError(at, '.end_amdhsa_kernel without .amdhsa_kernel');
  assembler.openKernel = undefined;
  const { code } = block;
  const { section, offset } = sections.current;
  const symbol = symbols.obtainByText(`${code.name}.kd`, at);
  if (symbol.sort !== SymbolSort.undefined) throw new SourceError(at, `symbol '${symbol.name}' is already defined`);
  if (section.type === SectionType.nobits) throw new SourceError(at, `a descriptor cannot stand in ${section.name}`);
  const end = assembler.keep(at);
  sections.fill(DESCRIPTOR_SIZE, 0, 1, at);

  const attributes = code.describe();
  Object.assign(symbol.define(SymbolSort.label, offset, section).declare(), {
    binding: code.binding,
    visibility: attributes.visibility,
    type: SymbolType.object,
    size: { value: DESCRIPTOR_SIZE, position: end },
  });
  // The linker can only work out the distance to the code if no other object can stand in for it.
  if (attributes.visibility === Visibility.default) attributes.visibility = Visibility.protected;
  const { exports } = assembler.engine;
  const entry = exports.createReference(code.address, SPECIFIERS.indexOf('rel64'), at);
  const distance = exports.createBinary(Operator.subtract, entry, exports.createReference(symbol.address, 0, at), at);
  exports.addFixup(FixupSort.data, DESCRIPTOR_ENTRY_OFFSET - DESCRIPTOR_SIZE, 8, distance, at);
  assembler.descriptors.push({ section, offset, end, ...block });

  if (!assembler.listing) return;
  assembler.list(`.amdhsa_kernel ${quoteName(code.name)}`);
  for (const [directive, value] of listedSettings(assembler, block)) assembler.list(`\t${directive} ${value}`);
  assembler.list('.end_amdhsa_kernel');
}
