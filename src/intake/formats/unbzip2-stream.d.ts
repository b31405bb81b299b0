declare module "@openpgp/unbzip2-stream/lib/bzip2.js" {
  /** Takes that many bits, or with `null` the rest of the byte. */
  export type Bits = (count: number | null) => number;
  const bzip2: {
    crcTable: ArrayLike<number>;
    /** Gives the size of the blocks, in units of 100,000 bytes. */
    header(bits: Bits): number;
    /** Unpacks one block, and gives the stream's CRC so far, or `null` at its end. */
    decompress(bits: Bits, put: (byte: number) => void, room: Int32Array, size: number, crc: number): number | null;
  };
  export default bzip2;
}
