/** Filled in by the build. */
declare const SALTSCOPE_VERSION: string;

/** The empty page, packed with Brotli, in base64. */
declare module "saltscope:page" {
  const packedPage: string;
  export default packedPage;
}
