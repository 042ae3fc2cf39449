/** The built command, through the protocol. */
import { once } from 'node:events';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { Range } from 'vscode-languageserver';
import { command, workFolder } from '../cli/support';
import { LspClient } from '../support/lsp-client';

const { folder, inFolder, mc } = workFolder();
const uriOf = (name: string) => pathToFileURL(inFolder(name)).href;
const uri = uriOf('a kernel.s');
const HAZARD = 'ds_load_b32 v1, v0\r\n\t/* 😀 */ v_add_f32 v2, v1, v1\r\ns_endpgm\r\n';

let client: LspClient;
afterEach(() => void client?.server.kill());

async function start(params = {}, flags = ['-mcpu=gfx1100']) {
  client = new LspClient([process.execPath, command, '-lsp', ...flags]);
  return client.initialize({ rootUri: pathToFileURL(folder).href, ...params });
}

const ask = (method: string, line = 0, character = 0, more = {}, document = uri): Promise<any> =>
  client.connection.sendRequest(`textDocument/${method}`, {
    textDocument: { uri: document },
    position: { line, character },
    ...more,
  });
const actionsAt = (line: number) =>
  ask('codeAction', 0, 0, { range: Range.create(line, 0, line, 0), context: { diagnostics: [] } });
const messagesOf = async (diagnostics: Promise<any[]>) => (await diagnostics).map(({ message }) => message);

test('a finding, its producer and its fix, from the start to the end of a session', async () => {
  await start();
  expect(await client.open(uri, HAZARD)).toMatchObject([
    {
      range: Range.create(1, 10, 1, 19),
      severity: 2,
      code: 'wait',
      relatedInformation: [{ location: { uri, range: Range.create(0, 0, 0, 11) } }],
    },
  ]);
  const [{ title, edit }] = await actionsAt(1);
  expect(title).toBe('Add s_waitcnt lgkmcnt(0)');
  const [{ newText, range }] = edit.changes[uri];
  expect(await client.edit(uri, newText, range)).toEqual([]);
  expect(await client.stop()).toBe(0);
});

test("answers take the forms that the editor's capabilities allow", async () => {
  const textDocument = {
    hover: { contentFormat: ['markdown'] },
    codeAction: { disabledSupport: true },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true },
  };
  await start({ capabilities: { textDocument, workspace: { workspaceEdit: { documentChanges: true } } } });
  await client.open(uri, `"[a](b)\`\`\`" = 1\n${HAZARD}`);
  expect((await ask('hover', 0, 1)).contents).toEqual({
    kind: 'markdown',
    value: '````text\n"[a](b)```" = 1\n````\n\nValue: 1',
  });
  expect(await ask('documentSymbol')).toMatchObject([{ selectionRange: Range.create(0, 0, 0, 11) }]);
  expect((await actionsAt(2))[0].edit.documentChanges[0].textDocument).toEqual({ uri, version: 1 });
  await client.edit(uri, `.long 0xBFA10003\n${HAZARD}`);
  expect(await actionsAt(2)).toMatchObject([{ disabled: { reason: expect.stringContaining('written as data') } }]);
});

test('each kind of question', async () => {
  const { capabilities } = await start();
  await client.open(uri, 'top: s_nop 0\ns_branch top\nv_add_f32 v0, ');
  expect((await ask('hover', 0, 6)).contents.value).toContain('Bytes: 00 00 80 bf');
  expect(await ask('completion', 2, 3)).toContainEqual(
    expect.objectContaining({ textEdit: { range: Range.create(2, 0, 2, 9), newText: 'v_add_f16' } }),
  );
  expect(await ask('signatureHelp', 2, 14)).toMatchObject({ activeSignature: 0, activeParameter: 1 });
  expect(await ask('definition', 1, 10)).toEqual([{ uri, range: Range.create(0, 0, 0, 3) }]);
  expect(await ask('references', 0, 1, { context: { includeDeclaration: false } })).toEqual([
    { uri, range: Range.create(1, 9, 1, 12) },
  ]);
  expect(await ask('documentSymbol')).toMatchObject([{ name: 'top', location: { uri } }]);
  const { data } = await ask('semanticTokens/full');
  expect([...data.slice(5, 8), capabilities.semanticTokensProvider!.legend.tokenTypes[data[8]]]).toEqual([
    0,
    5,
    5,
    'keyword',
  ]);
});

test('includes come from open buffers first, and then from the disk', async () => {
  mkdirSync(inFolder('include'));
  symlinkSync(inFolder('include'), inFolder('link'));
  writeFileSync(inFolder('include/a.inc'), '.macro m\n  v_bad\n.endm\n');
  const header = uriOf('include/a.inc');
  await start({ initializationOptions: { includeDirectories: ['link'] } });
  const inHeader = client.diagnostics(header);
  expect(await client.open(uri, '.include "a.inc"\nm\n')).toMatchObject([{ range: Range.create(1, 0, 1, 1) }]);
  expect(await inHeader).toMatchObject([{ range: Range.create(1, 2, 1, 7) }]);

  const inSource = client.diagnostics(uri);
  expect(await client.open(header, '\n.macro m\n  s_nop 0\n.endm\n')).toEqual([]);
  expect(await inSource).toEqual([]);
  expect(await ask('definition', 1, 0)).toEqual([{ uri: header, range: Range.create(1, 7, 1, 8) }]);
  expect((await ask('hover', 2, 3, {}, header)).contents.value).toContain('Bytes: 00 00 80 bf');

  const inBoth = () => Promise.all([client.diagnostics(uri), client.diagnostics(header)]);
  const back = inBoth();
  await client.connection.sendNotification('textDocument/didClose', { textDocument: { uri: header } });
  expect((await back).flat()).toHaveLength(2);

  writeFileSync(inFolder('include/a.inc'), '.macro m\n.endm\n');
  const cleared = inBoth();
  await client.connection.sendNotification('workspace/didChangeWatchedFiles', { changes: [{ uri: header, type: 2 }] });
  expect(await cleared).toEqual([[], []]);
});

describe('settings', () => {
  const text = 's_nop N\nv_cmp_eq_u32 vcc, 0, v0';
  const settings = { mcpu: 'gfx1100', mattr: ['+wavefrontsize64'], defsym: { N: '0x3' } };

  test('without a target it says so once, until the editor sends one', async () => {
    await start({}, []);
    expect(await messagesOf(client.open(uri, text))).toEqual([expect.stringMatching(/^no processor is given/)]);
    const next = client.diagnostics(uri);
    await client.connection.sendNotification('workspace/didChangeConfiguration', { settings: { amdgpu: settings } });
    expect(await next).toEqual([]);
  });

  test('they can be flags', async () => {
    await start({}, ['-mcpu=gfx1100', '-mattr=+wavefrontsize64', '-defsym=N=3']);
    expect(await client.open('untitled:1', text)).toEqual([]);
  });

  test('an editor that waits to be asked is asked', async () => {
    const started = start({ capabilities: { workspace: { configuration: true } } }, []);
    await new Promise<void>((resolve) =>
      client.connection.onRequest('workspace/configuration', () => (resolve(), [settings])),
    );
    await started;
    expect(await client.open(uri, text)).toEqual([]);
  });

  test.each([
    [{ mcpu: 942 }, 'amdgpu.mcpu must be a string'],
    [{ defsym: { N: 1.5 } }, 'amdgpu.defsym must be a map from names to integers'],
    [{ cpu: 'gfx942' }, 'There is no setting amdgpu.cpu'],
  ])('%j is reported', async (initializationOptions, expected) => {
    const started = start({ initializationOptions });
    const { message } = await new Promise<any>((resolve) =>
      client.connection.onNotification('window/showMessage', resolve),
    );
    expect(message).toContain(expected);
    await started;
  });

  test.each(['-filetype=obj', 'kernel.s'])('%s is refused beside -lsp', (word) => {
    expect(mc(`-lsp ${word}`)).toMatchObject({ status: 1, err: expect.stringContaining('-lsp') });
  });
});

test("a worker's request cannot start it", () => {
  const { out } = mc('--persistent_worker', '{"arguments":["-lsp"]}\n');
  expect(JSON.parse(out)).toMatchObject({ exitCode: 1, output: expect.stringContaining('-lsp needs standard input') });
});

describe('the server goes on', () => {
  test.each([
    ['a macro that calls itself', '.macro m\nm\n.endm\nm', /256/],
    ['a loop that runs away', '.rept 9000000\nv_add_f32 v0, v1, v2\n.p2align 2\n.endr', /stopped after|limit/],
    ['a file that includes itself', '.include "a kernel.s"', /include itself/],
    ['an include of a folder', '.include "."', /Could not find/],
  ])('after %s', async (_, text, expected) => {
    await start();
    expect(await messagesOf(client.open(uri, text))).toContainEqual(expect.stringMatching(expected));
    expect(await client.edit(uri, HAZARD)).toHaveLength(1);
  });

  const framed = (body: string) => `Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`;
  test.each([
    ['what is no JSON', framed('{"jsonrpc":')],
    ['what is no message', framed('null') + framed('[1]') + framed('{}')],
    ['a header without a length', 'Content-Type: text\r\n\r\n{"a":1}'],
    ['a length that is too short', 'Content-Length: 2\r\n\r\n{"a":1}'],
    [
      'a document without a name',
      framed('{"jsonrpc":"2.0","method":"textDocument/didOpen","params":{"textDocument":{"text":""}}}'),
    ],
    ['what is no header', 'hello '.repeat(5000)],
    ['a notification without its parameters', framed('{"jsonrpc":"2.0","method":"textDocument/didOpen"}')],
    [
      'a document without text',
      framed('{"jsonrpc":"2.0","method":"textDocument/didOpen","params":{"textDocument":{"uri":"untitled:1"}}}'),
    ],
  ])('after %s', async (_, bytes) => {
    await start();
    client.server.stdin.write(bytes);
    expect(await client.open(uri, HAZARD)).toHaveLength(1);
  });

  test('after requests that it cannot answer', async () => {
    await start();
    await client.open(uri, HAZARD);
    await expect(client.connection.sendRequest('textDocument/hover', {})).rejects.toThrow();
    await expect(ask('rename')).rejects.toMatchObject({ code: -32601 });
    expect([await ask('hover', 99, 99), await ask('hover', 0, 0, {}, uriOf('closed.s'))]).toEqual([null, null]);
    expect(await client.stop()).toBe(0);
  });

  test('until its input ends', async () => {
    await start();
    client.server.stdin.end();
    expect(await once(client.server, 'exit')).toEqual([1, null]);
  });
});
