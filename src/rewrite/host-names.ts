import { parse } from "tldts";

const SURE =
  /^[a-z\d-]+(?:\.[a-z\d-]+)*\.(?:com|net|org|edu|gov|io|dev|cloud|local|localdomain|lan|internal|intra|corp|home|example|test|eu|uk|de|fr|nl|ch|at|es|it|se|no|fi|dk|cz|ru|jp|cn|au|nz|ca|br|us)$/i;
/** Suffixes that networks use without owning them. */
const UNREGISTERED = /\.(?:svc|consul|intranet|intern|private|priv|loc|lab|dmz|mgmt|vpc|stage|staging|qa|novalocal)$/i;
/** Many suffixes are also the endings of files and of systemd's units. */
const FILE =
  /^[^.]+\.(?:py|sh|so|md|rs|pl|pm|in|am|ac|cc|ps|tf|ml|mk|cf|mo|zip|mov|pub|map|java|cab|run|new|save|target|network|link)$|\.(?:py|sh|so|zip|pub|new|save|target)$/i;
/** And of functions and attributes, as in `cmd.run`, `test.ping` and `grains.id`. */
const CODE =
  /^(?:salt|saltutil|runner|wheel|state|states|cmd|test|file|pkg|pkgrepo|service|user|group|module|grains|pillar|mine|network|system|sys|status|config|event|schedule|mount|disk|git|pip|archive|cron|docker|http|jobs|manage|cache|key|os|self|data|opts|item|loop|subprocess|socket|asyncio|tornado|requests|urllib3|jinja2|yaml|json|zmq)\./;

/** Under a domain so common that it is a host's name even as a part of a longer word. */
export const isSurelyHost = (name: string): boolean => SURE.test(name);

/** Under any public suffix, unless it reads as a file's or a function's name. */
export function isLikelyHost(name: string): boolean {
  if (!/^[\w-]+(?:\.[\w-]+)*\.[a-z][a-z\d-]+$/i.test(name) || FILE.test(name)) return false;
  const labels = name.split(".").length;
  // `git.acme.pl` and `salt.acme.shop` are hosts all the same, and `salt.utils.network` is none.
  if (CODE.test(name) && (labels === 2 || /^\w+\.(?:utils|modules|states|loaded|ext|client|path)\./.test(name)))
    return false;
  const { isIcann, domain } = parse(name);
  return UNREGISTERED.test(name) || (isIcann === true && domain !== null);
}

/** The part of a host's name that its owner registered: `acme` in `web1.acme.co.uk`. */
export function ownerOf(name: string): string | undefined {
  const { isIcann, isPrivate, domainWithoutSuffix } = parse(name, { allowPrivateDomains: true });
  const isOwned = (isIcann && !isPrivate) || name.split(".").length > 2;
  return (isOwned && domainWithoutSuffix) || undefined;
}
