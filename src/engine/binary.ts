/** The bytes of a generated module that holds a binary file. */
export function bytesOf({ base64 }: { base64: string }): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}
