/*
 * Each block of cases/ starts with `# TARGETS: NAMES: what it shows`. Its lines with `+` are what the fixer must insert
 * for the findings with those names; `sound` stands for none. No insertion helps a line with `!`. A name with `fix/` or
 * `program/` before it is a precaution for that purpose, and has no finding.
 */
import { readdirSync, readFileSync } from 'node:fs';
import definitions from '../../defs/hazards.json';
import { analyse, withInsertions } from './support';

const cases = readdirSync(`${__dirname}/cases`).flatMap((file) =>
  readFileSync(`${__dirname}/cases/${file}`, 'utf8')
    .split(/^# /m)
    .slice(1)
    .flatMap((block) => {
      const [title, ...lines] = block.trimEnd().split('\n');
      const [targets, names] = title.split(': ').map((part) => part.split(' '));
      return targets.map((target) => ({
        target,
        title: title.slice(title.indexOf(': ')),
        names: names.filter((name) => name !== 'sound'),
        lines,
      }));
    }),
);

const bare = (name: string) => name.replace(/^\w+\//, '');

test.each(cases)('$target$title', async ({ target, names, lines }) => {
  const purpose = names.some((name) => name.startsWith('program/')) ? 'program' : 'fix';
  const source = withInsertions(lines.filter((line) => !line.startsWith('+')));
  const { findings, applied, fixed } = await analyse(target, source, purpose);
  expect(fixed).toEqual(lines);
  expect(new Set(applied)).toEqual(new Set(names.map(bare)));
  expect([...new Set(findings.map(({ name }) => name))]).toEqual(names.filter((name) => name === bare(name)));
  if (purpose === 'program') expect((await analyse(target, source)).fixed).toEqual(source);
  const again = await analyse(target, withInsertions(lines), purpose);
  expect(again.fixed).toEqual(lines.map((line) => line.replace(/^\+ /, '')));
});

const defined = [...new Set([...definitions.waits, ...definitions.hazards].map(({ name }) => name))];

test('every hazard has a case', () => {
  expect(defined.filter((name) => !cases.some(({ names }) => names.map(bare).includes(name)))).toEqual([]);
});

test('the manual lists exactly the known hazards', () => {
  const page = readFileSync(`${__dirname}/../../docs/known-hazards.md`, 'utf8');
  const known = page.slice(0, page.indexOf('## What is not known'));
  const listed = Array.from(known.matchAll(/^\| ((?:`[a-z0-9-]+`,? )+) *\|/gm), ([, cell]) =>
    cell.match(/[a-z0-9-]+/g)!,
  ).flat();
  expect([...new Set(listed)].sort()).toEqual(defined.sort());
});
