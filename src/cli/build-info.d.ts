/** Filled in by the build. */
declare const SALTSCOPE_VERSION: string;
/** `sources/scan-worker.ts`, bundled. */
declare const SCAN_WORKER_SOURCE: string;

/** The empty page, packed with Brotli, in base64. */
declare module "saltscope:page" {
  const packedPage: string;
  export default packedPage;
}
