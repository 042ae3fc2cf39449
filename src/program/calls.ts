/*
 * Addresses and calls. There is no stack: a function's registers lie above all that a launch can fill, and above those of
 * the functions that it calls, and a caller keeps clear of them.
 */

import { Label } from '../core/code-buffer';
import { show } from '../core/errors';
import { Register } from '../core/register';
import { lit } from '../core/values';
import type { Operation } from '../flow/instruction-list';
import type { RegisterCounts } from '../kernel/spec';
import type { Hardware } from '../target/hardware';
import type { File } from './holding';
import { settle } from './control';
import type { Writer } from './writer';

/** What callers need to know of a function. */
export interface Callee {
  readonly name: string;
  readonly params: Readonly<Record<string, Register>>;
  readonly results: Readonly<Record<string, Register>>;
  readonly returnAddress: Register;
  /** These include the functions that it calls. */
  readonly counts: Required<RegisterCounts>;
  readonly operations: readonly Operation[];
}

/** By the object that the user holds. */
export type Callees = ReadonlyMap<unknown, Callee>;

/** Three work-group IDs, the work-group's information, and the offset in scratch memory. */
const SYSTEM_SGPRS = 5;

/** Where the registers of functions start. */
export const firstOfFunctions = ({ maxUserSgprs, workitemIdBits }: Hardware): Record<File, number> => ({
  s: maxUserSgprs + SYSTEM_SGPRS,
  v: workitemIdBits > 0 ? 1 : 3,
  a: 0,
});

export function holdCallees({ registers, hardware }: Writer, callees: Callees): void {
  const first = firstOfFunctions(hardware);
  const list = [...callees.values()];
  for (const file of ['s', 'v', 'a'] as const) {
    const end = Math.max(...list.map(({ counts }): number => counts[`${file}gprs`]));
    const name = `the function${list.length > 1 ? 's' : ''} ${list.map((callee) => callee.name).join(', ')}`;
    if (end > first[file]) registers.hold(name, file, first[file], end - first[file]);
  }
}

function calleeOf(writer: Writer, callees: Callees, value: unknown, allowed: string): Callee {
  const callee = callees.get(value);
  if (callee) return callee;
  const { name } = Object(value) as { name?: unknown };
  throw writer.misuse(`${show(typeof name === 'string' ? name : value)} is no ${allowed}`);
}

/** The literals are filled in when the program is linked. */
function emitAddress({ code, emit, hardware, addresses }: Writer, pair: Register, place: string | Label): void {
  const [lowWord, highWord] = pair;
  emit.sGetpcB64(code, pair);
  const base = code.offset;
  if (hardware.pcIsZeroExtended) emit.sSextI32I16(code, highWord, highWord);
  emit.sAddU32(code, lowWord, lowWord, lit(0));
  const low = code.offset;
  emit.sAddcU32(code, highWord, highWord, lit(0));
  addresses.push({ place, base, low, high: code.offset });
}

export function addressOf(writer: Writer, callees: Callees, value: unknown): Register {
  const isOwn = value instanceof Label ? value.family === writer.code.labels : writer.context.hasData(value);
  if (!isOwn) calleeOf(writer, callees, value, 'data of this program, label of this code or function listed in calls');
  const { name } = value as { name: string };
  const pair = writer.registers.allocate('s', `the address of ${name}`, 2);
  emitAddress(writer, pair, value instanceof Label ? value : name);
  return pair;
}

function move({ code, emit }: Writer, to: Register, from: unknown): void {
  const copy = to.file === 's' ? emit.sMovB32 : emit.vMovB32;
  if (to.width === 1) return copy(code, to, from);
  for (let part = 0; part < to.width; part++) copy(code, to.at(part), (from as Register).at(part));
}

function valuesFault({ params, results }: Callee, values: Readonly<Record<string, unknown>>): string | undefined {
  const own = { ...params, ...results };
  const stray = Object.keys(values).find((key): boolean => !Object.hasOwn(own, key));
  if (stray !== undefined)
    return `it has no ${stray}; it has ${Object.keys(own).join(', ') || 'no parameters or results'}`;
  for (const [key, { file, width }] of Object.entries(own)) {
    const value = values[key];
    const isResult = Object.hasOwn(results, key);
    const fits =
      value instanceof Register
        ? value.width === width && (value.file === file || (!isResult && value.file !== 'v' && value.file !== 'a'))
        : isResult
          ? value === undefined
          : value !== undefined && width === 1;
    if (!fits) return `${key} is ${show(value)}, and has the type ${file}gpr${width > 1 ? width : ''}`;
  }
  return undefined;
}

export function call(
  writer: Writer,
  callees: Callees,
  handle: unknown,
  values: Readonly<Record<string, unknown>>,
): void {
  const callee = calleeOf(writer, callees, handle, 'function listed in calls');
  const fault = valuesFault(callee, values);
  if (fault !== undefined) throw writer.misuse(`in the call of ${callee.name}, ${fault}`);
  for (const [key, register] of Object.entries(callee.params)) move(writer, register, values[key]);
  emitAddress(writer, callee.returnAddress, callee.name);
  settle(writer);
  if (callee.operations.some(({ effect }): boolean => effect.kinds.includes('barrier')))
    writer.barrierCalls.add(writer.code.offset);
  writer.emit.sSwappcB64(writer.code, callee.returnAddress, callee.returnAddress);
  for (const [key, register] of Object.entries(callee.results)) {
    if (values[key] !== undefined) move(writer, values[key] as Register, register);
  }
}

export function returnTo(writer: Writer, returnAddress: Register): void {
  settle(writer);
  writer.emit.sSetpcB64(writer.code, returnAddress);
}
