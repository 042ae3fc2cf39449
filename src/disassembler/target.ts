import { processors } from '../../generated/processors';
import { isWave32Descriptor } from '../object/descriptor';
import {
  ABI_VERSION_BIAS,
  FEATURE_SETTINGS,
  MACHINE_MASK,
  OS_ABI,
  SRAMECC_SHIFT,
  SRAMECC_V3,
  XNACK_SHIFT,
  XNACK_V3,
} from '../object/header';
import { findAllDescriptors } from '../object/kernel-symbols';
import type { ObjectFile, ObjectHeader } from '../object/model';
import { invalidObject } from '../object/object-error';
import { hex } from '../print/numbers';
import { selectTarget, type TargetChoice } from '../target/select';
import { kernelCode } from './elf/kernels';

/** Only objects for `amdhsa` have a version. */
export const codeObjectVersion = ({ osAbi, abiVersion }: ObjectHeader): number | undefined =>
  osAbi === OS_ABI.amdhsa ? abiVersion + ABI_VERSION_BIAS : undefined;

/** `+xnack`, `-xnack`, or nothing where the code runs either way. */
function featureAttribute(header: ObjectHeader, feature: string, shift: number, oldBit: number): string[] {
  const oldSetting = header.flags & oldBit ? 'any' : 'off';
  const setting = (codeObjectVersion(header) ?? 0) >= 4 ? FEATURE_SETTINGS[(header.flags >>> shift) & 3] : oldSetting;
  return setting === 'any' ? [] : [`${setting === 'on' ? '+' : '-'}${feature}`];
}

/**
 * The target that an ELF file is for. Its header has no wave size, so that is the one of its kernels, unless they
 * differ or `attributes` (the items of `-mattr`) choose one.
 */
export function objectTarget(object: ObjectFile, attributes: readonly string[] = []): TargetChoice {
  const { header, symbols } = object;
  const version = codeObjectVersion(header);
  if (version !== undefined && version > 6) {
    throw invalidObject(`code object v${version} is not supported; versions 2 to 6 are`);
  }
  const machine = header.flags & MACHINE_MASK;
  const processor =
    machine === 0 ? kernelCode().processorInNotes(object) : processors.find(({ elfMachine }) => elfMachine === machine);
  if (!processor) throw invalidObject(`the ELF header names an unknown processor: EF_AMDGPU_MACH ${hex(machine)}`);
  const supported = (feature: string, shift: number, oldBit: number): string[] =>
    processor.features.includes(`${feature}-support`) ? featureAttribute(header, feature, shift, oldBit) : [];
  // An `amd_kernel_code_t` has the wave size in the same bit.
  const descriptors = findAllDescriptors(symbols);
  const isWave64 =
    processor.waveSizes.includes(64) &&
    descriptors.length > 0 &&
    !descriptors.some((descriptor) => isWave32Descriptor(descriptor.bytes)) &&
    !attributes.some((attribute) => attribute.includes('wavefrontsize'));
  const settings = [...supported('xnack', XNACK_SHIFT, XNACK_V3), ...supported('sramecc', SRAMECC_SHIFT, SRAMECC_V3)];
  for (const setting of settings) {
    const asked = attributes.findLast((each) => each.replace(/^[+-]/, '').toLowerCase() === setting.slice(1));
    if (asked && asked.startsWith('-') !== setting.startsWith('-'))
      throw invalidObject(`the object is built with ${setting}, which contradicts ${asked}`);
  }
  return selectTarget(processor.name, [...(isWave64 ? ['+wavefrontsize64'] : []), ...attributes, ...settings]);
}
