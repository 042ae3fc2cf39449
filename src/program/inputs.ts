/* What the launch puts into a kernel's registers, and the code that turns it into arguments and IDs. */

import { show } from '../core/errors';
import { type Register, scalarAlignment, tuple } from '../core/register';
import type { Launch } from '../kernel/launch';
import { dimensionsOf } from '../kernel/spec';
import { DISPATCH_PACKET } from './dispatch-packet';
import type { Holding } from './holding';
import { extract, type Field, fillsWords, loadFields, widthOf } from './loads';
import type { Writer } from './writer';

/** The descriptor's field for each, without `user_sgpr_`. */
export const INPUT_FIELDS: Readonly<Record<string, string>> = {
  dispatchPacket: 'dispatch_ptr',
  queue: 'queue_ptr',
  dispatchId: 'dispatch_id',
};

const AXES: readonly unknown[] = ['x', 'y', 'z'];
const WORD = 4;
const CLUSTER_BITS = 4;
/** The second source of `s_bfe` has a field's first bit, and from here on its width. */
const BFE_WIDTH_SHIFT = 16;

export class Inputs {
  /** By the name of a descriptor's field, or `workgroup` or `workitem`. */
  private readonly held = new Map<string, Holding>();
  private readonly preloadedWords: number;

  constructor(
    private readonly writer: Writer,
    private readonly launch: Launch,
  ) {
    const { userSgprs, workgroupId, vgprs } = launch.setup;
    const { registers } = writer;
    this.preloadedWords = launch.field('user_sgpr_kernarg_preload_length');
    if (this.preloadedWords > 0)
      registers.hold('the preloaded arguments', 's', userSgprs.get('kernarg_preload_length')!, this.preloadedWords);
    for (const [name, field] of Object.entries({ arguments: 'kernarg_segment_ptr', ...INPUT_FIELDS })) {
      if (userSgprs.has(field)) this.held.set(name, registers.hold(`the input ${name}`, 's', userSgprs.get(field)!, 2));
    }
    if (workgroupId !== undefined)
      this.held.set(
        'workgroup',
        registers.hold("the launch's work-group IDs", 's', workgroupId, dimensionsOf(launch.spec)),
      );
    this.held.set('workitem', registers.hold("the launch's work-item IDs", 'v', 0, vgprs));
  }

  release(): void {
    for (const holding of this.held.values()) this.writer.registers.release(holding);
  }

  pair(name: string): Register {
    if (name !== 'arguments' && !Object.hasOwn(INPUT_FIELDS, name))
      throw this.writer.misuse(
        `there is no input ${show(name)}; there are arguments, ${Object.keys(INPUT_FIELDS).join(', ')}`,
      );
    if (!this.held.has(name)) throw this.writer.misuse(`the launch gives ${name} only with inputs: [${show(name)}]`);
    return tuple('s', this.firstOf(name), 2);
  }

  loadArguments(names: readonly string[]): Record<string, Register> {
    const fields = this.choose('argument', this.launch.layout.list, names);
    const preloaded = fields.filter((field): boolean => this.preloadedAt(field) !== undefined);
    const others = fields.filter((field): boolean => !preloaded.includes(field));
    const loaded = others.length > 0 ? loadFields(this.writer, this.pair('arguments'), others) : {};
    return Object.assign(Object.fromEntries(preloaded.map((field) => [field.name, this.takePreloaded(field)])), loaded);
  }

  loadDispatch(names: readonly string[]): Record<string, Register> {
    const all = Object.entries(DISPATCH_PACKET).map(([name, [offset, size]]): Field => ({ name, offset, size }));
    return loadFields(
      this.writer,
      this.pair('dispatchPacket'),
      this.choose('field of the dispatch packet', all, names),
    );
  }

  /** @param isHidden Whether another helper wants it, and not the author. */
  workgroupId(name: unknown, isHidden: boolean = false): Register {
    const { code, emit, registers, hardware } = this.writer;
    const axis = this.axisOf('workgroupId', name, dimensionsOf(this.launch.spec));
    const [x, yz] = hardware.workgroupIdTtmps;
    const source =
      x === undefined ? tuple('s', this.firstOf('workgroup') + axis, 1) : tuple('ttmp', axis === 0 ? x : yz, 1);
    const id = registers[isHidden ? 'allocateHidden' : 'allocate']('s', `the work-group ID in ${name}`);
    if (x === undefined || axis === 0) emit.sMovB32(code, id, source);
    else extract(this.writer, id, source, { name: '', offset: 2 * (axis - 1), size: 2 });
    if (hardware.clusterTtmp) registers.within(() => this.addPlaceInCluster(id, axis));
    return id;
  }

  /** In a launch with clusters, the ID that the launch gives is the cluster's. */
  private addPlaceInCluster(id: Register, axis: number): void {
    const { code, emit, registers, hardware } = this.writer;
    const [scaled, part] = ['the first work-group of the cluster', 'a field of the cluster'].map((name) =>
      registers.allocateHidden('s', name),
    );
    const cluster = tuple('ttmp', hardware.clusterTtmp, 1);
    const fieldOf = (index: number): number => (CLUSTER_BITS << BFE_WIDTH_SHIFT) | (index * CLUSTER_BITS);
    emit.sBfeU32(code, part, cluster, fieldOf(AXES.length + axis));
    emit.sAddU32(code, part, part, 1);
    emit.sMulI32(code, scaled, id, part);
    emit.sBfeU32(code, part, cluster, fieldOf(axis));
    emit.sAddU32(code, scaled, scaled, part);
    const [register, offset, size] = hardware.clusterIdField;
    emit.sGetregB32(code, part, { id: register, offset, size });
    emit.sCmpEqU32(code, part, 0);
    emit.sCselectB32(code, id, id, scaled);
  }

  workitemId(name: unknown): Register {
    const { code, emit, registers, hardware } = this.writer;
    const { spec } = this.launch;
    const axis = this.axisOf('workitemId', name, spec.workgroupSize ? AXES.length : dimensionsOf(spec));
    const first = this.firstOf('workitem');
    const last = this.launch.field('system_vgpr_workitem_id');
    const bits = hardware.workitemIdBits;
    const id = registers.allocate('v', `the work-item ID in ${name}`);
    if (axis > last) emit.vMovB32(code, id, 0);
    else if (bits === 0 || last === 0) emit.vMovB32(code, id, tuple('v', first + axis, 1));
    else emit.vBfeU32(code, id, tuple('v', first, 1), axis * bits, bits);
    return id;
  }

  globalId(name: unknown): Register {
    const { code, emit, registers } = this.writer;
    const { spec } = this.launch;
    if (!spec.workgroupSize) throw this.writer.misuse('globalId needs a workgroupSize');
    const size = spec.workgroupSize[this.axisOf('globalId', name, dimensionsOf(spec))] ?? 1;
    const id = this.workitemId(name);
    registers.within(() => {
      const start = this.workgroupId(name, true);
      emit.sMulI32(code, start, start, size);
      // Every processor has this sum, and it leaves VCC alone.
      emit.vMadU32U24(code, id, id, 1, start);
    });
    return id;
  }

  private firstOf(name: string): number {
    const holding = this.held.get(name)!;
    if (!this.writer.registers.isHeld(holding))
      throw this.writer.misuse(`${holding.name} cannot be read after being released`);
    return holding.first;
  }

  private axisOf(helper: string, name: unknown, dimensions: number): number {
    const axis = AXES.indexOf(name);
    if (axis < 0) throw this.writer.misuse(`${helper} takes "x", "y" or "z", and not ${show(name)}`);
    if (axis >= dimensions)
      throw this.writer.misuse(`${helper}(${show(name)}) needs dimensions: ${axis + 1}, and it has ${dimensions}`);
    return axis;
  }

  private choose(noun: string, all: readonly Field[], names: readonly string[]): readonly Field[] {
    const known = all.map(({ name }): string => name);
    for (const name of names) {
      if (!known.includes(name))
        throw this.writer.misuse(`there is no ${noun} ${show(name)}; there are ${known.join(', ') || 'none'}`);
    }
    return names.length === 0 ? all : all.filter(({ name }): boolean => names.includes(name));
  }

  /** The first SGPR of an argument that is preloaded whole. */
  private preloadedAt(field: Field): number | undefined {
    const word = Math.floor(field.offset / WORD) - this.launch.field('user_sgpr_kernarg_preload_offset');
    const isWhole = fillsWords(field) || (field.offset % WORD) + field.size <= WORD;
    if (!isWhole || word < 0 || word + widthOf(field) > this.preloadedWords) return undefined;
    return this.launch.setup.userSgprs.get('kernarg_preload_length')! + word;
  }

  private takePreloaded(field: Field): Register {
    const { code, emit, registers } = this.writer;
    const [first, width] = [this.preloadedAt(field)!, widthOf(field)];
    if (fillsWords(field) && first % scalarAlignment(width) === 0) return tuple('s', first, width);
    const copy = registers.allocate('s', field.name, width);
    if (!fillsWords(field)) extract(this.writer, copy, tuple('s', first, 1), field);
    else for (let part = 0; part < width; part++) emit.sMovB32(code, copy.at(part), tuple('s', first + part, 1));
    return copy;
  }
}
