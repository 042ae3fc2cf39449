import { Encoder } from '@msgpack/msgpack';
import { CodeBuffer } from '../core/code-buffer';
import { show } from '../core/errors';
import type { Sgpr } from '../core/operand-types';
import { s, ttmp } from '../core/register-files';
import { registerUse } from '../decode/register-use';
import {
  DESCRIPTOR_ENTRY_OFFSET,
  DESCRIPTOR_SIZE,
  extraSgprs,
  KERNEL_ALIGNMENT,
  packKernelDescriptor,
  totalVgprs,
} from '../object/descriptor';
import { DEFAULT_CODE_OBJECT_VERSION, objectHeader, targetId } from '../object/header';
import { writeSharedObject } from '../object/link';
import {
  alignUp,
  Binding,
  createSection,
  type ObjectSymbol,
  RelocationType,
  type Section,
  SectionFlag,
  SectionType,
  SymbolType,
  Visibility,
} from '../object/model';
import { metadataNote } from '../object/note';
import { hardwareOf } from '../target/hardware';
import type { InstructionSet } from '../target/instruction-set';
import { type ArgumentLayout, invalidKernel, layOutArguments } from './arguments';
import { type Setup, setUp } from './setup';
import { checkRegisterCounts, checkSpec, type KernelSpec, type RegisterCounts } from './spec';

export type { ArgumentType } from './arguments';
export type { KernelSpec, RegisterCounts } from './spec';

/** A kernel's interface: where its code finds its inputs, and how that code becomes a code object. */
export interface Kernel<Argument extends string = string> {
  readonly name: string;
  /** Each argument's byte offset from `argumentPointer`. */
  readonly offsets: Readonly<Record<Argument, number>>;
  /** How many bytes the host passes. */
  readonly argumentsSize: number;
  /** The pair that holds the address of the arguments at the kernel's start. */
  readonly argumentPointer: Sgpr<2>;
  /** The register with the work-group's ID in each dimension. From gfx12 on, y and z are the halves of one register. */
  readonly workgroupId: readonly Sgpr<1>[];
  /** The loadable code object (`.hsaco`) for some code. It can be called again for other code. */
  build(code: CodeBuffer | Uint8Array, registers?: RegisterCounts): Uint8Array;
}

const DEFAULT_WORKGROUP_SIZE = 256;
const packer = new Encoder({ sortKeys: true, ignoreUndefined: true });

function exported(name: string, place: Section, type: number): ObjectSymbol {
  return { name, place, value: 0, size: place.size, binding: Binding.global, type, visibility: Visibility.protected };
}

class KernelBuilder {
  readonly layout: ArgumentLayout;
  readonly setup: Setup;

  constructor(
    private readonly set: InstructionSet,
    private readonly spec: KernelSpec,
  ) {
    this.layout = layOutArguments(spec.name, spec.args ?? {});
    this.setup = setUp(set.target, spec, this.layout.size);
  }

  build(source: CodeBuffer | Uint8Array, given: RegisterCounts): Uint8Array {
    const { name, codeObjectVersion } = this.spec;
    const code = source instanceof CodeBuffer ? source.view() : source;
    if (!ArrayBuffer.isView(code))
      throw invalidKernel(name, `the code is ${show(code)}, and no CodeBuffer or Uint8Array`);
    if (code.length === 0) throw invalidKernel(name, 'the code is empty');
    const counts = this.countRegisters(code, given);

    const { alloc, execute } = SectionFlag;
    const text = createSection('.text', SectionType.progbits, alloc | execute, KERNEL_ALIGNMENT, code);
    const rodata = createSection('.rodata', SectionType.progbits, alloc, DESCRIPTOR_SIZE, this.descriptor(counts));
    const note = createSection(
      '.note',
      SectionType.note,
      alloc,
      4,
      metadataNote(packer.encodeSharedRef(this.metadata(counts))),
    );
    const entry = exported(name, text, SymbolType.function);
    const offset = DESCRIPTOR_ENTRY_OFFSET;
    rodata.relocations.push({ offset, type: RelocationType.rel64, symbol: entry, addend: offset });
    return writeSharedObject({
      header: objectHeader(this.set.target, codeObjectVersion),
      sections: [text, rodata, note],
      symbols: [entry, exported(`${name}.kd`, rodata, SymbolType.object)],
    });
  }

  private countRegisters(code: Uint8Array, given: RegisterCounts): Required<RegisterCounts> {
    const { set, setup, spec } = this;
    checkRegisterCounts(set.target, spec.name, given);
    const use = registerUse(set, code);
    if (use.undecoded !== undefined && (given.sgprs === undefined || given.vgprs === undefined)) {
      const cause = `the word at offset ${use.undecoded} is no ${set.target.processor.name} instruction`;
      throw invalidKernel(
        spec.name,
        `${cause}, so its registers cannot be counted; pass { sgprs, vgprs } to build it anyway`,
      );
    }
    return {
      sgprs: Math.max(use.s + 1, setup.sgprs, given.sgprs ?? 0),
      vgprs: Math.max(use.v + 1, setup.vgprs, given.vgprs ?? 0),
      agprs: Math.max(use.a + 1, given.agprs ?? 0),
    };
  }

  private descriptor(counts: Required<RegisterCounts>): Uint8Array {
    const { target } = this.set;
    const values = new Map(this.setup.values);
    values
      .set('.amdhsa_next_free_sgpr', counts.sgprs)
      .set('.amdhsa_next_free_vgpr', totalVgprs(target, counts.vgprs, counts.agprs));
    const { agprOffsetUnit } = hardwareOf(target);
    if (agprOffsetUnit > 0) values.set('.amdhsa_accum_offset', alignUp(counts.vgprs, agprOffsetUnit));
    const { bytes, problems } = packKernelDescriptor(target, values);
    if (problems.length > 0) throw invalidKernel(this.spec.name, problems[0].message);
    return bytes;
  }

  private metadata(counts: Required<RegisterCounts>): object {
    const { target } = this.set;
    const { name, ldsSize = 0, scratchSize = 0, codeObjectVersion = DEFAULT_CODE_OBJECT_VERSION } = this.spec;
    const { list, size, alignment } = this.layout;
    const { values } = this.setup;
    const reserved = (what: string): boolean => values.get(`.amdhsa_reserve_${what}`) !== 0;
    const kernel = {
      '.name': name,
      '.symbol': `${name}.kd`,
      '.args': list.map((argument) => ({
        '.name': argument.name,
        '.offset': argument.offset,
        '.size': argument.size,
        '.value_kind': argument.isPointer ? 'global_buffer' : 'by_value',
        '.address_space': argument.isPointer ? 'global' : undefined,
      })),
      '.kernarg_segment_size': size,
      '.kernarg_segment_align': alignment,
      '.group_segment_fixed_size': ldsSize,
      '.private_segment_fixed_size': scratchSize,
      '.uses_dynamic_stack': values.get('.amdhsa_uses_dynamic_stack') === 1 || undefined,
      '.max_flat_workgroup_size': this.spec.maxWorkgroupSize ?? DEFAULT_WORKGROUP_SIZE,
      '.wavefront_size': target.waveSize,
      '.sgpr_count': counts.sgprs + extraSgprs(target, reserved('vcc'), reserved('flat_scratch')),
      '.vgpr_count': totalVgprs(target, counts.vgprs, counts.agprs),
      '.agpr_count': target.processor.registers.a > 0 ? counts.agprs : undefined,
    };
    return {
      'amdhsa.kernels': [kernel],
      'amdhsa.target': `amdgcn-amd-amdhsa--${targetId(target)}`,
      'amdhsa.version': [1, codeObjectVersion >= 5 ? 2 : 1],
    };
  }
}

/** Throws an `ObjectError` with the code `invalid-kernel`, as `build` does. */
export function defineKernel<Argument extends string = never>(
  set: InstructionSet,
  spec: KernelSpec<Argument>,
): Kernel<Argument> {
  checkSpec(set.target, spec);
  const builder = new KernelBuilder(set, { ...spec });
  const { list, size } = builder.layout;
  const { argumentPointer, workgroupId } = builder.setup;
  const [x, yz] = hardwareOf(set.target).workgroupIdTtmps;
  const axes = [0, 1, 2].slice(0, spec.dimensions ?? 1);
  return {
    name: spec.name,
    offsets: Object.fromEntries(list.map(({ name, offset }) => [name, offset])) as Record<Argument, number>,
    argumentsSize: size,
    argumentPointer: s.x2(argumentPointer),
    workgroupId: axes.map((axis) => (workgroupId === undefined ? ttmp(axis === 0 ? x : yz) : s(workgroupId + axis))),
    build: (code, registers = {}) => builder.build(code, registers),
  };
}
