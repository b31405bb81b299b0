/** Filled in by the build. */
declare const SALTSCOPE_VERSION: string;

declare module "saltscope:page" {
  const emptyPage: string;
  export default emptyPage;
}
