/** What becomes of each relocation in a shared object. */
import { addInt64, highWord, type Integer, lowWord } from '../../syntax/integer';
import { setInt64 } from '../elf-image';
import { isLoaded } from './layout';
import {
  Binding,
  type ObjectSymbol,
  type Relocation,
  RelocationType,
  type Section,
  SectionFlag,
  SymbolType,
  usesGot,
  Visibility,
} from '../model';
import { ObjectError } from '../object-error';

const { abs32, abs32Lo, abs32Hi, abs64, rel16, rel32Lo, rel32Hi, rel64, gotPcRel32Lo, gotPcRel32Hi } = RelocationType;

/** Whether the dynamic symbol table lists it. */
export const isExported = ({ binding, visibility }: ObjectSymbol): boolean =>
  binding !== Binding.local && (visibility === Visibility.default || visibility === Visibility.protected);

/** Whether another object could stand in for it. */
export const isPreemptible = (symbol: ObjectSymbol): boolean =>
  symbol.binding !== Binding.local && symbol.visibility === Visibility.default;

const TYPES_OF_DEFINITIONS: readonly number[] = [SymbolType.object, SymbolType.function, SymbolType.kernel];

/**
 * Whether the loader is given the symbol, and not an address within the object. ROCm's takes any symbol without a type
 * for an import, even one that the object defines, and any with a type for an address within the object.
 */
export const isLookedUp = (symbol: ObjectSymbol): boolean =>
  isPreemptible(symbol) &&
  (symbol.place === 'undefined' || (symbol.place !== 'absolute' && TYPES_OF_DEFINITIONS.includes(symbol.type)));

/** Whether its address depends on where the object is loaded. */
export const needsLoader = (symbol: ObjectSymbol): boolean =>
  symbol.place === 'undefined' ? isPreemptible(symbol) : symbol.place !== 'absolute';

/** Of two visibilities. Apart from the default, a lower number is stricter. */
export const stricter = (one: number, other: number): number =>
  one === Visibility.default || other === Visibility.default ? one + other : Math.min(one, other);

const isAbsolute = (type: number): boolean => type === abs64 || type === abs32 || type === abs32Lo || type === abs32Hi;

function refusal(section: Section, { offset, symbol }: Relocation, cause: string): ObjectError {
  const place = `${section.name}+0x${offset.toString(16)}`;
  return new ObjectError('link-failed', `cannot link the reference to '${symbol?.name ?? 0}' at ${place}: ${cause}`);
}

/** Whether a relocation is resolved now, goes through a GOT slot, or is left to the loader. Throws if it cannot be. */
export function treatment(section: Section, relocation: Relocation): 'static' | 'got' | 'dynamic' {
  const { symbol, type } = relocation;
  if (!isLoaded(section) || type === RelocationType.none) return 'static';
  const refuse = (cause: string): ObjectError => refusal(section, relocation, cause);
  if (symbol?.place === 'lds') {
    throw refuse('no loader allocates an .amdgpu_lds symbol; use a fixed LDS offset, or write a relocatable object');
  }
  if (symbol?.place === 'undefined' && symbol.binding !== Binding.weak && !isPreemptible(symbol)) {
    throw refuse('the symbol is undefined, and its visibility keeps the loader from supplying it');
  }
  if (symbol && usesGot(type)) return 'got';
  if (!isAbsolute(type)) {
    if (!symbol || symbol.place === 'absolute') throw refuse('the distance to a fixed address is not known');
    if (symbol.place !== 'undefined') return 'static';
    throw refuse('the symbol is undefined; one that the loader supplies is reached with @gotpcrel32@lo and @hi');
  }
  if (!symbol || !needsLoader(symbol)) return 'static';
  if (type === abs64 && section.flags & SectionFlag.write) return 'dynamic';
  throw refuse('its address is known only when loaded; use @rel32@lo and @hi, or a .quad in a writable section');
}

/** Writes a relocation's value at `at`. `target` is the address of its symbol or GOT slot, and `place` its own. */
export function applyRelocation(
  view: DataView,
  at: number,
  section: Section,
  relocation: Relocation,
  target: Integer,
  place: number,
): void {
  const { type, addend } = relocation;
  const value = addInt64(addInt64(target, addend), isAbsolute(type) ? 0 : -place);
  const checked = (result: Integer, minimum: number, maximum: number): number => {
    if (result >= minimum && result <= maximum) return Number(result);
    throw refusal(section, relocation, `the value ${result} is not in the range ${minimum} to ${maximum}`);
  };
  switch (type) {
    case RelocationType.none:
      return;
    case abs64:
    case rel64:
      return setInt64(view, at, value);
    case abs32Lo:
    case rel32Lo:
    case gotPcRel32Lo:
      return view.setUint32(at, lowWord(value), true);
    case abs32Hi:
    case rel32Hi:
    case gotPcRel32Hi:
      return view.setUint32(at, highWord(value), true);
    case rel16:
      return view.setInt16(at, checked((Number(value) - 4) / 4, -0x8000, 0x7fff), true);
    default:
      return view.setUint32(at, checked(value, -(2 ** 31), 2 ** 32 - 1), true);
  }
}
