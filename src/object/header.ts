import { hardwareOf } from '../target/hardware';
import type { TargetChoice } from '../target/select';
import type { ObjectHeader } from './model';

/** The ELF OS ABI of each operating system that a triple can name. */
export const OS_ABI = { none: 0, amdhsa: 64, amdpal: 65, mesa3d: 66 } as const;
export type OperatingSystem = keyof typeof OS_ABI;

/** The system that a triple's third part names. */
export const systemNamed = (name: string | undefined): OperatingSystem =>
  name !== undefined && Object.hasOwn(OS_ABI, name) ? (name as OperatingSystem) : 'none';

/** Version 2 is only for the disassembly of an object that had it. */
export type CodeObjectVersion = 2 | 4 | 5 | 6;
export const DEFAULT_CODE_OBJECT_VERSION: CodeObjectVersion = 6;
/** Code object v2 has ABI version 0. */
export const ABI_VERSION_BIAS = 2;

/** A feature's setting, by its two bits in the flags of code object v4 and later. */
export const FEATURE_SETTINGS = ['unsupported', 'any', 'off', 'on'] as const;
export const MACHINE_MASK = 0xff;
export const XNACK_SHIFT = 8;
export const SRAMECC_SHIFT = 10;
/** Code object v3 and the other operating systems have one bit for each, set for `on` and `any`. */
export const XNACK_V3 = 0x100;
export const SRAMECC_V3 = 0x200;
const GENERIC_VERSION_SHIFT = 24;

export const isOnOrAny = (setting: TargetChoice['xnack']): boolean => setting === 'on' || setting === 'any';

export function objectHeader(
  target: TargetChoice,
  version: CodeObjectVersion = DEFAULT_CODE_OBJECT_VERSION,
  system: OperatingSystem = 'amdhsa',
): ObjectHeader {
  const { processor, xnack, sramecc } = target;
  if (system !== 'amdhsa' || version === 2) {
    const flags = processor.elfMachine | (isOnOrAny(xnack) ? XNACK_V3 : 0) | (isOnOrAny(sramecc) ? SRAMECC_V3 : 0);
    return { osAbi: OS_ABI[system], abiVersion: 0, flags };
  }
  const flags =
    processor.elfMachine |
    (FEATURE_SETTINGS.indexOf(xnack) << XNACK_SHIFT) |
    (FEATURE_SETTINGS.indexOf(sramecc) << SRAMECC_SHIFT) |
    (version >= 6 ? hardwareOf(target).genericVersion << GENERIC_VERSION_SHIFT : 0);
  return { osAbi: OS_ABI.amdhsa, abiVersion: version - ABI_VERSION_BIAS, flags };
}

/** The target ID: `gfx90a:sramecc+:xnack-`. */
export function targetId({ processor, sramecc, xnack }: TargetChoice): string {
  const setting = (name: string, value: string): string =>
    value === 'on' ? `:${name}+` : value === 'off' ? `:${name}-` : '';
  return processor.name + setting('sramecc', sramecc) + setting('xnack', xnack);
}
