export const ALIAS_KINDS = ["minions", "users", "hosts", "addresses"] as const;
export type AliasKind = (typeof ALIAS_KINDS)[number];
/** For each kind, the real names and what stands for them. */
export type Mapping = Record<AliasKind, Record<string, string>>;
