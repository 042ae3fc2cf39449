/* The registers that the hardware fills before a kernel's first instruction (AMDGPUUsage, "Initial Kernel Execution State"). */

import { RegisterNumber } from '../engine/protocol';
import type { RegisterNames } from '../flow/register-names';
import { descriptorFields } from '../object/descriptor-fields';
import { hardwareOf } from '../target/hardware';
import type { TargetChoice } from '../target/select';
import type { Launched } from './code';

const AXES = ['x', 'y', 'z'];
const WORKGROUP_IDS = AXES.map((axis): string => `system_sgpr_workgroup_id_${axis}`);
const SCRATCH_OFFSET = 'system_sgpr_private_segment_wavefront_offset';
const SCRATCH_INPUTS = ['user_sgpr_private_segment_buffer', 'user_sgpr_flat_scratch_init'];
const OTHER_SYSTEM_SGPRS = ['system_sgpr_workgroup_info', SCRATCH_OFFSET];
const PREFIX = '.amdhsa_';

/** All numbers are those of `RegisterNumber`. */
export class LaunchState {
  readonly filled: number[] = [];
  /** By a register that is not filled, and that an author may take for an ID: why it is none. */
  readonly advice = new Map<number, string>();
  /** The first SGPR of the address of the arguments. */
  readonly argumentPointer: number | undefined = undefined;
  /** Where the kernel asks for the base of scratch memory and has none: the SGPR that would have the wave's offset. */
  absentScratchOffset: number | undefined = undefined;

  constructor(
    private readonly target: TargetChoice,
    names: RegisterNames,
    private readonly kernel: Launched,
  ) {
    let count = 0;
    for (const { directive, userSgprs } of descriptorFields(target).values()) {
      const name = directive.slice(PREFIX.length);
      const width = userSgprs && userSgprs * kernel.field(name);
      if (width > 0 && name === 'user_sgpr_kernarg_segment_ptr') this.argumentPointer = count;
      count += width;
    }
    const userSgprs = Math.max(count, kernel.field('user_sgpr_count'));
    const { workgroupIdTtmps } = hardwareOf(target);
    this.addSgprs(userSgprs, workgroupIdTtmps.length === 0 ? WORKGROUP_IDS : []);
    workgroupIdTtmps.forEach((ttmp, index): void =>
      this.addTtmp(names.firstTtmp + ttmp, index === 0 ? WORKGROUP_IDS.slice(0, 1) : WORKGROUP_IDS.slice(1)),
    );
    this.addVgprs();
  }

  private addSgprs(userSgprs: number, ids: readonly string[]): void {
    const isOn = (field: string): boolean => this.kernel.field(field) === 1;
    const count = userSgprs + [...ids, ...OTHER_SYSTEM_SGPRS].filter(isOn).length;
    for (let register = 0; register < count; register++) this.filled.push(register);
    if (SCRATCH_INPUTS.some(isOn) && !isOn(SCRATCH_OFFSET) && this.kernel.field('private_segment_fixed_size') === 0)
      this.absentScratchOffset = count;
    const idsOn = ids.filter(isOn).length;
    ids
      .filter((field): boolean => !isOn(field))
      .forEach((field, index): void => {
        this.advice.set(
          userSgprs + idsOn + index,
          `${PREFIX}${field} 1 enables the work-group's ID in ${field.at(-1)}`,
        );
      });
    if (this.argumentPointer !== undefined) return;
    const pointer = `${PREFIX}user_sgpr_kernarg_segment_ptr 1 enables the address of the arguments`;
    for (let register = count; register < userSgprs + 2; register++) this.advice.set(register, pointer);
  }

  private addTtmp(register: number, fields: readonly string[]): void {
    if (fields.some((field): boolean => this.kernel.field(field) === 1)) this.filled.push(register);
    else
      this.advice.set(
        register,
        `${fields.map((field) => `${PREFIX}${field} 1`).join(' or ')} enables that work-group ID`,
      );
  }

  private addVgprs(): void {
    const { workitemIdBits } = hardwareOf(this.target);
    const last = this.kernel.field('system_vgpr_workitem_id');
    AXES.forEach((axis, index): void => {
      const register = RegisterNumber.v + index;
      const enabling = `${PREFIX}system_vgpr_workitem_id ${index} enables the work-item's ID in ${axis}`;
      if (index === 0 || (index <= last && workitemIdBits === 0)) this.filled.push(register);
      else if (workitemIdBits === 0) this.advice.set(register, enabling);
      else {
        const bits = `bits ${(index + 1) * workitemIdBits - 1}:${index * workitemIdBits} of v0`;
        this.advice.set(
          register,
          `${index > last ? `${enabling}, which` : `the work-item's ID in ${axis}`} is in ${bits} here`,
        );
      }
    });
  }
}
