/* What the command's flags and the editor's settings say of a source that does not say it itself. */

export interface Settings {
  readonly mcpu?: string;
  readonly mattr: readonly string[];
  /** Relative ones start from the workspace's folder. */
  readonly includeDirectories: readonly string[];
  readonly defsym: Readonly<Record<string, number | bigint>>;
}

/** The settings' name in the editor. */
export const SECTION = 'amdgpu';

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const isStrings = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((each) => typeof each === 'string');

/** A string can hold 64 bits, which a number of JSON cannot. */
function integerOf(value: unknown): bigint | undefined {
  if (Number.isSafeInteger(value)) return BigInt(value as number);
  const [, sign, digits] = (typeof value === 'string' && /^(-?)(0x[\da-f]+|0|[1-9]\d*)$/i.exec(value)) || [];
  return digits === undefined ? undefined : sign ? -BigInt(digits) : BigInt(digits);
}

/** Lays an editor's settings over others: lists and symbols add to them. What is wrong is reported, and left out. */
export function withSettings(base: Settings, given: unknown, report: (message: string) => void): Settings {
  const own = isRecord(given) && SECTION in given ? given[SECTION] : given;
  if (!isRecord(own)) return base;
  let settings = base;
  for (const [key, value] of Object.entries(own)) {
    // Lua has one empty table for a list and a map.
    if (value === null || value === '' || (typeof value === 'object' && Object.keys(value).length === 0)) continue;
    const refuse = (wanted: string): void => report(`The setting ${SECTION}.${key} must be ${wanted}.`);
    if (key === 'mcpu') {
      if (typeof value === 'string') settings = { ...settings, mcpu: value };
      else refuse('a string, such as "gfx942"');
    } else if (key === 'mattr' || key === 'includeDirectories') {
      if (isStrings(value)) settings = { ...settings, [key]: [...settings[key], ...value] };
      else refuse('a list of strings');
    } else if (key === 'defsym') {
      const symbols = isRecord(value) && Object.entries(value).map(([name, each]) => [name, integerOf(each)]);
      if (symbols && symbols.every(([, each]) => each !== undefined))
        settings = { ...settings, defsym: { ...settings.defsym, ...Object.fromEntries(symbols) } };
      else refuse('a map from names to integers');
    } else
      report(`There is no setting ${SECTION}.${key}. The settings are mcpu, mattr, includeDirectories and defsym.`);
  }
  return settings;
}
