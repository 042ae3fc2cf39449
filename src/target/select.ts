import { processors, switchableFeatures } from '../../generated/processors';
import { EncodeError, show } from '../core/errors';
import type { Processor } from '../core/isa';
import { nearest } from './suggest';

export type FeatureSetting = 'any' | 'on' | 'off' | 'unsupported';

/** A processor with the settings that a user chose for it. */
export interface TargetChoice {
  readonly processor: Processor;
  readonly features: ReadonlySet<string>;
  readonly waveSize: 32 | 64;
  readonly xnack: FeatureSetting;
  readonly sramecc: FeatureSetting;
}

export function findProcessor(name: string): Processor {
  const found = processors.find((each): boolean => each.name === name || each.aliases.includes(name));
  if (found !== undefined) return found;
  const names = processors.flatMap((each): string[] => [each.name, ...each.aliases]);
  const near = nearest(name.toLowerCase(), names, 3);
  const hint = near.length > 0 ? `did you mean ${near.join(', ')}?` : `known are ${names.join(', ')}`;
  throw new EncodeError('unknown-processor', `'${name}' is not a recognized processor for this target; ${hint}`);
}

function refuseFeature(message: string): never {
  throw new EncodeError('invalid-feature', message);
}

/** The last setting of each feature, from a target ID's `xnack-` and from `-mattr`'s `-xnack`. */
function readSettings(idFeatures: readonly string[], attributes: readonly string[]): Map<string, boolean> {
  const settings = new Map<string, boolean>();
  for (const feature of idFeatures) {
    if (!/^(xnack|sramecc)[+-]$/.test(feature)) {
      refuseFeature(`'${feature}' cannot stand in a target ID; allowed are xnack+, xnack-, sramecc+ and sramecc-`);
    }
    settings.set(feature.slice(0, -1), feature.endsWith('+'));
  }
  for (const attribute of attributes.filter((each): boolean => each !== '')) {
    settings.set(attribute.replace(/^[+-]/, '').toLowerCase(), !attribute.startsWith('-'));
  }
  return settings;
}

function chooseWaveSize(processor: Processor, settings: ReadonlyMap<string, boolean>): 32 | 64 {
  const asked = ([32, 64] as const).filter((size): boolean => settings.get(`wavefrontsize${size}`) === true);
  if (asked.length > 1) refuseFeature('wavefrontsize32 and wavefrontsize64 exclude each other');
  const size = asked[0] ?? processor.waveSizes.find((each): boolean => settings.get(`wavefrontsize${each}`) !== false);
  if (!processor.waveSizes.includes(size))
    refuseFeature(`${processor.name} has wave${processor.waveSizes.join(' and wave')} only`);
  return size;
}

/**
 * @param id A processor, or a target ID such as `gfx942:xnack-`.
 * @param attributes The items of `-mattr`, such as `+wavefrontsize64`.
 */
export function selectTarget(id: string, attributes: readonly string[] = []): TargetChoice {
  if (typeof id !== 'string')
    throw new EncodeError('unknown-processor', `a target is named by a string, not by ${show(id)}`);
  const [name, ...idFeatures] = id.replace(/^amdgcn-\w*-\w*-\w*-(?=\w)/, '').split(':');
  const processor = findProcessor(name);
  const settings = readSettings(idFeatures, attributes);
  const waveSize = chooseWaveSize(processor, settings);
  const features = new Set([...processor.features, `wavefrontsize${waveSize}`]);
  for (const [feature, on] of settings) {
    if (!switchableFeatures.includes(feature) && features.has(feature) !== on) {
      refuseFeature(
        `'${on ? '+' : '-'}${feature}' is not a feature that can be set; those are ${switchableFeatures.join(', ')}`,
      );
    }
    if (feature.startsWith('wavefrontsize')) continue;
    if (on) features.add(feature);
    else features.delete(feature);
  }
  const setting = (feature: string): FeatureSetting => {
    if (!features.has(`${feature}-support`)) return 'unsupported';
    return settings.has(feature) ? (settings.get(feature) ? 'on' : 'off') : 'any';
  };
  return { processor, features, waveSize, xnack: setting('xnack'), sramecc: setting('sramecc') };
}
