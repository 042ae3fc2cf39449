/** Links, without a browser. */
import { EXAMPLE } from '../../../playground/example';
import { fromFragment, toFragment } from '../../../playground/link';

const { processor, waveSize, source } = EXAMPLE;
const opens = (fragment: string) =>
  fromFragment(fragment).then(
    () => true,
    () => false,
  );

test('no link opens with any character changed or left out, or cut short anywhere', async () => {
  const link = await toFragment(EXAMPLE);
  expect(await fromFragment(link)).toEqual({ processor, waveSize, source });
  const opened = [];
  for (let at = 1; at < link.length; at++) {
    const [head, tail] = [link.slice(0, at), link.slice(at + 1)];
    for (const damaged of [head + (link[at] === '7' ? '8' : '7') + tail, head + tail, head])
      if (await opens(damaged)) opened.push(damaged);
  }
  expect(opened).toEqual([]);
});

test('one whose escapes were undone on its way still opens', async () => {
  const link = decodeURIComponent(await toFragment(EXAMPLE));
  expect([link.includes('+'), (await fromFragment(link)).source]).toEqual([true, source]);
});
