/*
 * Each block of cases/ starts with `# TARGETS: NAMES: what it shows`. Its lines with `+` are what the mender must insert
 * for the findings with those names; `sound` stands for none.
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
        title: title.slice(title.indexOf(':')),
        names: names.filter((name) => name !== 'sound'),
        lines,
      }));
    }),
);

test.each(cases)('$target$title', async ({ target, names, lines }) => {
  const { findings, mended } = await analyse(
    target,
    lines.filter((line) => !line.startsWith('+')),
  );
  expect(mended).toEqual(lines);
  expect([...new Set(findings.map(({ name }) => name))]).toEqual(names);
  expect((await analyse(target, withInsertions(lines))).findings).toEqual([]);
});

const defined = [...new Set([...definitions.waits, ...definitions.hazards].map(({ name }) => name))];

test('every hazard has a case', () => {
  expect(defined.filter((name) => !cases.some(({ names }) => names.includes(name)))).toEqual([]);
});

test('the manual lists exactly the known hazards', () => {
  const page = readFileSync(`${__dirname}/../../docs/known-hazards.md`, 'utf8');
  const listed = Array.from(page.matchAll(/^\| ((?:`[a-z0-9-]+`,? )+) *\|/gm), ([, cell]) =>
    cell.match(/[a-z0-9-]+/g)!,
  ).flat();
  expect([...new Set(listed)].sort()).toEqual(defined.sort());
});
