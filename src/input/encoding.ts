const SNIFFED_BYTES = 4;

export function concatBytes(parts: Uint8Array[], size = parts.reduce((sum, part) => sum + part.length, 0)): Uint8Array {
  const joined = new Uint8Array(size);
  let at = 0;
  for (const part of parts) {
    joined.set(part.subarray(0, size - at), at);
    at += part.length;
    if (at >= size) break;
  }
  return joined;
}

/** UTF-16 shows itself by its byte order mark, or by the zero that goes with each ASCII character. */
function utf16Of([a, b, c, d]: Uint8Array): string | undefined {
  if ((a === 0xff && b === 0xfe) || (a && b === 0 && c && d === 0)) return "utf-16le";
  return (a === 0xfe && b === 0xff) || (a === 0 && b && c === 0 && d) ? "utf-16be" : undefined;
}

/** Passes UTF-8 through and converts UTF-16, as PowerShell and Notepad save it. */
export class Utf8Converter {
  private head: Uint8Array | undefined = new Uint8Array();
  private decoder: TextDecoder | undefined;

  convert(chunk: Uint8Array): Uint8Array {
    let bytes = chunk;
    if (this.head) {
      if (this.head.length > 0) bytes = concatBytes([this.head, chunk]);
      if (bytes.length < SNIFFED_BYTES) {
        this.head = Uint8Array.from(bytes);
        return new Uint8Array();
      }
      this.head = undefined;
      const encoding = utf16Of(bytes);
      if (encoding) this.decoder = new TextDecoder(encoding);
    }
    return this.decoder ? new TextEncoder().encode(this.decoder.decode(bytes, { stream: true })) : bytes;
  }

  end(): Uint8Array {
    return this.head ?? new Uint8Array();
  }
}
