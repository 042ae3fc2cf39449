/* `--persistent_worker`: Bazel's JSON worker protocol, a message a line. Each request is one run of the command. */

import { readSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { formatDiagnostic } from '../assembler/diagnostic';
import { LINE_FEED } from '../syntax/characters';
import { CommandError } from './command-error';
import { diagnosticOf } from './convert';
import { capturing, onFile, print, STANDARD_OUTPUT, whenReady } from './io/files';
import { forgetReadFiles, STANDARD_INPUT } from './io/overwriting';

const LONGEST_MEBIBYTES = 64;
const CHUNK_SIZE = 2 ** 16;

type Run = (words: readonly string[]) => Promise<number>;

interface WorkResponse {
  readonly exitCode: number;
  readonly output: string;
  readonly requestId?: unknown;
}

/** Node's streams take longer to start than a kernel takes to build. A line that is too long comes as nothing. */
function* inputLines(): Generator<string | undefined> {
  let parts: Buffer[] = [];
  let size = 0;
  const add = (part: Buffer): void => {
    if ((size += part.length) <= LONGEST_MEBIBYTES * 2 ** 20) parts.push(part);
  };
  const take = (): string | undefined => {
    const line = size > LONGEST_MEBIBYTES * 2 ** 20 ? undefined : Buffer.concat(parts).toString();
    [parts, size] = [[], 0];
    return line;
  };
  for (;;) {
    const buffer = Buffer.allocUnsafe(CHUNK_SIZE);
    let rest = buffer.subarray(
      0,
      onFile('<stdin>', () => whenReady(() => readSync(STANDARD_INPUT, buffer))),
    );
    if (rest.length === 0) return yield take();
    for (let end; (end = rest.indexOf(LINE_FEED)) >= 0; rest = rest.subarray(end + 1)) {
      add(rest.subarray(0, end));
      yield take();
    }
    add(Buffer.from(rest));
  }
}

function parseRequest(line: string | undefined): Record<string, unknown> {
  if (line === undefined) throw new CommandError(`the request is too long: the limit is ${LONGEST_MEBIBYTES} MiB`);
  let request: unknown;
  try {
    request = JSON.parse(line.trim());
  } catch (error) {
    throw new CommandError(`a request is one line of JSON, and this is none: ${(error as Error).message}`);
  }
  if (typeof request === 'object' && request !== null && !Array.isArray(request))
    return request as Record<string, unknown>;
  throw new CommandError('a request is a JSON object, such as {"arguments": ["-version"]}');
}

async function work(
  { arguments: words = [], sandboxDir = '' }: Record<string, unknown>,
  run: Run,
): Promise<WorkResponse> {
  if (!Array.isArray(words) || words.some((word): boolean => typeof word !== 'string' || word.includes('\0')))
    throw new CommandError("a request's arguments are a list of strings, without NUL characters");
  if (typeof sandboxDir !== 'string') throw new CommandError("a request's sandboxDir is a string");
  const home = sandboxDir && process.cwd();
  if (home) onFile(sandboxDir, () => process.chdir(sandboxDir));
  try {
    const [exitCode, output] = await capturing(() => run(words));
    return { exitCode, output };
  } finally {
    forgetReadFiles();
    if (home) process.chdir(home);
  }
}

/** Each request is answered before the next is read, so one that is to be cancelled is done already. */
async function answer(line: string | undefined, run: Run): Promise<WorkResponse | undefined> {
  let requestId: unknown;
  try {
    const request = parseRequest(line);
    ({ requestId } = request);
    return request.cancel === true ? undefined : { ...(await work(request, run)), requestId };
  } catch (error) {
    return { exitCode: 1, output: formatDiagnostic(diagnosticOf(error)), requestId };
  }
}

/** It returns when its input ends. */
export async function serveRequests(run: Run): Promise<void> {
  for (const line of inputLines()) {
    const response = line?.trim() === '' ? undefined : await answer(line, run);
    if (response) print(STANDARD_OUTPUT, `${JSON.stringify(response)}\n`);
    // An interrupt that has come while writing takes effect here, and the next one ends the wait for a request.
    await setImmediate().then(() => setImmediate());
  }
}
