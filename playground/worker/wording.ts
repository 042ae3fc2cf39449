/** The library's advice, which is meant for the command, as what to do on the page. */
import { declaredTarget } from '../declared-target';
import type { Job } from '../protocol';

const NEEDS_FLAG = /(: assemble with|, which needs| needs) -mattr=(\S+)/;
const OTHER_ADVICE: [RegExp, string][] = [
  [/use -triple=amdgcn-amd-amdhsa/, 'name amdhsa in .amdgcn_target'],
  [/no include resolver was given/, 'the playground has no other files, so paste its contents here'],
  [/, or assemble with -fix-hazards/, ''],
  [
    /\.amdgcn_target directive's target id amdgcn-\w*-\w*-\w*-(\S+) does not match the specified target id \S+?--(\S+)/,
    'this line names $1, but the source is assembled for $2: choose that processor, or change the line',
  ],
];

const waveSizeIn = (attribute: string): string | undefined => /^\+wavefrontsize(\d+)$/.exec(attribute)?.[1];
const topicOf = (attribute: string): string => attribute.replace(/^[+-]|(?<=wavefrontsize)\d+/g, '');
const reworded = (message: string): string =>
  OTHER_ADVICE.reduce((text, [pattern, words]) => text.replace(pattern, words), message);

/** The menu sets the wave size unless the comment of `.amdgcn_target` does. All else needs that comment. */
function adviceFor({ processor, source }: Job, needed: readonly string[]): string {
  const declared = declaredTarget(source, processor);
  const waveSize = needed.length === 1 && waveSizeIn(needed[0]);
  if (waveSize && !declared?.waveSize) return `choose wave${waveSize}`;
  const kept = declared?.attributes.filter((each) => !needed.map(topicOf).includes(topicOf(each))) ?? [];
  const comment = `; -mattr=${[...kept, ...needed].join()}`;
  return declared
    ? `end the line of .amdgcn_target with this comment: ${comment}`
    : `put this line at the top: .amdgcn_target "amdgcn-amd-amdhsa--${processor}" ${comment}`;
}

export const inPageWords = (message: string, job: Job): string =>
  reworded(message).replace(NEEDS_FLAG, (_, lead: string, attributes: string) => {
    const link = lead === ' needs' ? ' needs a feature, so' : lead.startsWith(',') ? ', so' : ':';
    return `${link} ${adviceFor(job, attributes.split(','))}`;
  });

/** About another processor than the chosen one, to which no control of the page applies. */
export const asFact = (message: string): string =>
  reworded(message).replace(NEEDS_FLAG, (_, lead: string, attributes: string) => {
    const features = attributes.split(',').filter((each) => !waveSizeIn(each));
    // The message has named the wave size.
    return features.length === 0 ? '' : `${lead === ' needs' ? lead : ', with'} ${features.join()}`;
  });
