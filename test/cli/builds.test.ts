import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { workFolder } from './support';

const { inFolder, mc } = workFolder();
const read = (name: string) => readFileSync(inFolder(name), 'utf8');
const OBJECT = '-mcpu=gfx900 -filetype=obj -I inc';

beforeAll(() => {
  mkdirSync(inFolder('inc'));
  writeFileSync(inFolder('inc/a b#$.s'), '.incbin "table.bin"');
  writeFileSync(inFolder('inc/table.bin'), '1234');
  writeFileSync(inFolder('k.s'), '.include "a b#$.s"\n.include "a b#$.s"');
  writeFileSync(inFolder('plain.s'), 's_endpgm');
  writeFileSync(inFolder('bad.s'), '.include "a b#$.s"\ns_bad');
});

describe('-MD', () => {
  const INCLUDED = ' \\\n inc/a\\ b\\#$$.s \\\n inc/table.bin\n';

  test('lists each included file once, beside the output', () => {
    expect(mc(`${OBJECT} -MD k.s -o k.o`)).toMatchObject({ status: 0, err: '' });
    expect(read('k.d')).toBe(`k.o: k.s${INCLUDED}`);
  });

  test('takes a file, targets and empty rules', () => {
    mc(`${OBJECT} -MD -MFrule -MT $(A) -MT b -MP k.s -o k.o`);
    expect(read('rule')).toBe(`$(A) b: k.s${INCLUDED}inc/a\\ b\\#$$.s:\ninc/table.bin:\n`);
  });

  test('prints the rule for -MF -', () => {
    expect(mc(`${OBJECT} -MD -MF - k.s -o k.o`).out).toBe(`k.o: k.s${INCLUDED}`);
    expect(existsSync(inFolder('-'))).toBe(false);
  });

  test('gives each output of -out-dir its own, and a bad file none', () => {
    expect(mc(`${OBJECT} -MD -out-dir out k.s bad.s plain.s`).status).toBe(1);
    expect([read('out/k.d'), read('out/plain.d'), existsSync(inFolder('out/bad.d'))]).toEqual([
      `out/k.o: k.s${INCLUDED}`,
      'out/plain.o: plain.s\n',
      false,
    ]);
  });

  test('leaves the output alone if the rule cannot be written', () => {
    expect(mc(`${OBJECT} -MD -MF absent/k.d k.s -o new.o`).err).toContain('absent/k.d: no such file or directory');
    expect(existsSync(inFolder('new.o'))).toBe(false);
  });

  test.each([
    ['-MD k.s', 'give -o, or both -MF and -MT'],
    ['-MD -MF - -MT goal k.s', '-MF - prints the rule'],
    ['-MP k.s -o k.o', '-MP goes with -MD'],
    ['-MD k.s -o k.d', 'would both be written to k.d'],
    ['-MD -MF k.s k.s -o k.o', 'would replace the input k.s'],
    ['-MD -MF inc/table.bin k.s -o k.o', 'would replace the input inc/table.bin'],
    ['-MD -MF x.d -out-dir out k.s plain.s', '-MF names one file'],
  ])('refuses %s', (flags, cause) => {
    expect(mc(`${OBJECT} ${flags}`)).toMatchObject({ status: 1, err: expect.stringContaining(cause) });
  });
});

describe('-diagnostics-format=json', () => {
  const linesOf = (flags: string, input = '') =>
    mc(`-diagnostics-format=json ${flags}`, input)
      .err.trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));

  test("gives the library's diagnostics, one a line", () => {
    expect(linesOf('-mcpu=gfx900 -check', 'ds_read_b32 v1, v0\nv_mov_b32 v2, v1\n.warning "w"')).toMatchObject([
      { severity: 'warning', file: '<stdin>', line: 3, message: 'w', notes: [] },
      { line: 2, column: 1, code: 'wait', hazard: { remedy: 's_waitcnt lgkmcnt(0)' }, notes: [{ line: 1 }] },
    ]);
  });

  test.each(['-absent', 'absent.s', `${OBJECT} -out-dir out bad.s`])('also for %s', (flags) => {
    expect(linesOf(flags)).toMatchObject([{ severity: 'error' }]);
  });
});

describe('--persistent_worker', () => {
  function responsesTo(requests: unknown[], flags = '') {
    const input = requests.map((each) => (typeof each === 'string' ? each : JSON.stringify(each))).join('\r\n');
    const { status, out, err } = mc(`${flags}--persistent_worker`, input);
    expect([status, err]).toEqual([0, '']);
    return out
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
  }
  const request = (line: string, more = {}) => ({ arguments: line.split(' '), ...more });

  test('each request does what the command would', () => {
    const lines = [
      '-mcpu=gfx900 plain.s',
      `${OBJECT} bad.s -o bad.o`,
      `${OBJECT} -MD k.s -o w.o`,
      '-absent',
      '-disassemble w.o',
    ];
    const responses = responsesTo(
      lines.map((line, at) => request(line, { requestId: at + 1, inputs: [], verbosity: 10 })),
    );
    expect(read('w.d')).toMatch(/^w.o: k.s/);
    expect(responses).toEqual(
      lines
        .map((line) => mc(line))
        .map(({ status, out, err }, at) => ({ exitCode: status, output: out + err, requestId: at + 1 })),
    );
  });

  test('nothing is left for the next request', () => {
    writeFileSync(inFolder('first.s'), '.macro m\n.endm\nx = 1');
    writeFileSync(inFolder('second.s'), '.ifdef x\n.err\n.endif\n.macro m\n.endm');
    const responses = responsesTo(
      [request('-defsym=y=1 first.s -o a.s'), request('second.s -o first.s')],
      '-mcpu=gfx900 ',
    );
    expect(responses).toEqual([
      { exitCode: 0, output: '' },
      { exitCode: 0, output: '' },
    ]);
  });

  test.each([
    ['{"arguments": [', 'one line of JSON'],
    ['[]', 'a JSON object'],
    [{ arguments: [1], requestId: 4 }, 'a list of strings'],
    [request('-mcpu=gfx900'), 'must name its input'],
    [request('-mcpu=gfx900 /dev/stdin'), '/dev/stdin: '],
    [request('-mcpu=gfx900 plain.s -o /dev/stdout'), '/dev/stdout: '],
    [request('-mcpu=gfx900 -filetype=obj plain.s'), 'is not text: name a file with -o'],
    [request('--persistent_worker'), 'cannot stand in a request'],
    [request('-version', { sandboxDir: 'absent' }), 'absent: no such file'],
  ])('answers %j, and goes on', (bad, cause) => {
    expect(responsesTo([bad, '', request('-version')])).toMatchObject([
      { exitCode: 1, output: expect.stringContaining(cause) },
      { exitCode: 0 },
    ]);
  });

  test('a request runs in its sandbox, and one that is done is not cancelled', () => {
    const responses = responsesTo([
      request('-mcpu=gfx900 ../plain.s -o boxed.s', { sandboxDir: 'inc', requestId: 1 }),
      { requestId: 1, cancel: true },
      request('-mcpu=gfx900 plain.s', { requestId: 2 }),
    ]);
    expect(responses).toMatchObject([
      { exitCode: 0, requestId: 1 },
      { exitCode: 0, requestId: 2 },
    ]);
    expect(read('inc/boxed.s')).toContain('s_endpgm');
  });
});
