/* What shared code is called: by the class that its opcodes have in `defs/`, as in `BufferLoad<1>` or `VOP2<f32, f32, f32>`. */

import type { Definitions } from '../definitions';
import type { ResolvedSignature } from '../resolve/classes';
import type { ResolvedForm } from '../resolve/instructions';
import type { ResolvedKind } from '../resolve/operands';
import { type Facet, pascalCase, wordsIn } from './naming';
import { capitalized } from './source-text';
import { commonNeeds } from './typed-forms';

const ARITIES = ['', 'Unary', 'Binary', 'Ternary'];

/** `SparseWMMA` is `SparseWmma`, and `DPP_VOP2` is `DppVop2`. */
export const titleCase = (name: string): string =>
  pascalCase(name.replace(/[A-Z][A-Z\d]+(?![a-z])/g, (capitals): string => capitalized(capitals.toLowerCase())));

interface ClassWords {
  readonly name: string;
  /** Its types and widths. One that only repeats to the end is said once. */
  readonly parameters: string;
  readonly arity: string;
}

function classWords({ classes, multiclasses }: Definitions, reference: string): ClassWords {
  const [name, list = ''] = reference.split(/[<>]/);
  const values: readonly string[] = list.match(/\w+/g) ?? [];
  const params = (multiclasses.get(name) ?? classes.get(name))?.value.params ?? [];
  // Where a width is 0, the others say whose they are.
  const owner = (at: number): string => (values.includes('0') ? pascalCase(params[at].split('=')[0]) : '');
  const words = values.flatMap((value, at): string[] =>
    value === '0' || value === 'none' ? [] : [/^\d/.test(value) ? `${owner(at)}X${value}` : pascalCase(value)],
  );
  const areTypes = values.every((value): boolean => !/^\d/.test(value));
  while (areTypes && words.length > 1 && words.at(-1) === words.at(-2)) words.pop();
  return {
    name: titleCase(name),
    parameters: words.join(''),
    arity: areTypes ? (ARITIES[values.length - 1] ?? '') : '',
  };
}

export const isAlwaysOff = ({ traits }: ResolvedKind): boolean =>
  traits.includes('off') && !traits.includes('s') && !traits.includes('v');

/** The flags that a form cannot go without, such as `tfe`. */
export const flagsNeeded = ({ modifiers }: ResolvedSignature): string[] =>
  modifiers.filter(({ spellings: [{ must }] }): boolean => must === true).map(({ name }): string => name);

export class SignatureNames {
  constructor(private readonly definitions: Definitions) {}

  /** `BufferLoadX1`, `Vop2F32`. A dual-issue pair has the types of both halves. */
  ofClass({ lines }: ResolvedForm): string {
    const halves = lines.map((line): ClassWords => classWords(this.definitions, line.class));
    return halves[0].name + [...new Set(halves.map(({ parameters }): string => parameters))].join('And');
  }

  /** The same with the format in front, in place of a word that only names the family: `VbufferLoadX1`, `Vop3F32`. */
  ofEncoding(form: ResolvedForm, family: string): string {
    const format = titleCase(form.signature.layout.name);
    const [first, ...rest] = wordsIn(this.ofClass(form));
    const isImplied = `${format} ${family}`.toLowerCase().includes(first.toLowerCase()) || /^Vop/.test(first);
    return format + (isImplied ? '' : first) + rest.join('');
  }

  /** What tells a form from those of its class and types: the number of sources, and the flags that all its users have. */
  facets(users: readonly ResolvedForm[]): Facet[] {
    return users[0].lines.flatMap((line, half): Facet[] => {
      const mark = users[0].lines.length > 1 ? 'XY'[half] : '';
      const flagsOf = ({ lines }: ResolvedForm): string[] => lines[half]?.with?.split(' ') ?? [];
      const flags = flagsOf(users[0]).filter((flag): boolean => users.every((each) => flagsOf(each).includes(flag)));
      return [
        [`arity ${half}`, classWords(this.definitions, line.class).arity.replace(/.+/, `$&${mark}`)],
        ...flags.map((flag): Facet => [`flag ${half} ${flag}`, pascalCase(flag) + mark]),
      ];
    });
  }
}

/** What tells the forms of one mnemonic apart. */
export const formFacets = (signature: ResolvedSignature): Facet[] => [
  ['halves', signature.operands.some(({ kind }): boolean => kind.traits.includes('half')) ? 'Halves' : ''],
  ['needed', flagsNeeded(signature).map(pascalCase).join('')],
  ...signature.operands.map(({ name, kind }): Facet => [
    `no ${name}`,
    isAlwaysOff(kind) ? `No${capitalized(name)}` : '',
  ]),
];

/** The features that all users of something need. */
export const featureFacets = (users: readonly ResolvedForm[]): Facet[] =>
  commonNeeds(users)
    .filter((need): boolean => !need.startsWith('!'))
    .map((need): Facet => [`needs ${need}`, pascalCase(need)]);
