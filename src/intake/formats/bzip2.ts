import unbzip2 from "@openpgp/unbzip2-stream";
import { type Chunks, chunksOf, streamOf } from "../chunks.js";

export const decompress = (compressed: Chunks): Chunks => chunksOf(unbzip2(streamOf(compressed)));
