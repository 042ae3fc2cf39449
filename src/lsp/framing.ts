import { Transform } from 'node:stream';

const HEADER = /content-length:[ \t]*(\d{1,9})[ \t]*\r\n(?:[\w-]+:[^\r\n]*\r\n)*\r\n/i;
const LONGEST_HEADER = 1024;

/**
 * Passes on messages, and drops whatever stands between them. The library's reader would take such bytes for the start of
 * the next header, lose that message, take its body for the start of the next, and so never answer again.
 */
export function onlyMessages(): Transform {
  let pending: Buffer = Buffer.alloc(0);
  let leftOfBody = 0;
  return new Transform({
    transform(chunk: Buffer, _, done): void {
      pending = pending.length === 0 ? chunk : Buffer.concat([pending, chunk]);
      while (pending.length > 0) {
        if (leftOfBody > 0) {
          const body = pending.subarray(0, leftOfBody);
          this.push(body);
          leftOfBody -= body.length;
          pending = pending.subarray(body.length);
          continue;
        }
        const header = HEADER.exec(pending.toString('latin1', 0, 2 * LONGEST_HEADER));
        if (!header && pending.length <= 2 * LONGEST_HEADER) break;
        pending = pending.subarray(header ? header.index + header[0].length : LONGEST_HEADER);
        leftOfBody = Number(header?.[1] ?? 0);
        if (leftOfBody > 0) this.push(`Content-Length: ${leftOfBody}\r\n\r\n`);
      }
      done();
    },
  });
}
