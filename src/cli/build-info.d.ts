/** Filled in by the build. */
declare const SALTSCOPE_VERSION: string;
/** `sources/scan-worker.ts`, bundled. */
declare const SCAN_WORKER_SOURCE: string;

/** The empty page, packed with Brotli, in base64. */
declare module "saltscope:page" {
  const packedPage: string;
  export default packedPage;
}
/** The cache's file name. It holds a hash, since V8 would accept the cache of any other build of the same length. */
declare const CODE_CACHE: string;
