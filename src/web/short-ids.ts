const PIECE = /[^\p{L}\d]?(?:\p{L}{1,12}|\d{1,12})|./gsu;

interface Branch extends Map<string, Branch> {}

/** Shortens a fleet's ids to `room` characters by leaving out what they share, and never what tells them apart. */
export function shortener(ids: string[], room: number): (id: string) => string {
  const root: Branch = new Map();
  for (const id of ids.some(({ length }) => length > room) ? ids : []) {
    let branch = root;
    for (const piece of id.match(PIECE) ?? []) {
      if (!branch.has(piece)) branch.set(piece, new Map());
      branch = branch.get(piece) as Branch;
    }
  }
  return (id) => {
    if (id.length <= room) return id;
    const pieces: (string | null)[] = [...(id.match(PIECE) ?? [])];
    const shared: number[] = [];
    let branch: Branch | undefined = root;
    for (const [at, piece] of pieces.entries()) {
      if (branch?.size === 1) shared.push(at);
      branch = branch?.get(piece as string);
    }
    const text = (): string => pieces.map((piece, at) => piece ?? (pieces[at - 1] === null ? "" : "…")).join("");
    while (shared.length > 0 && text().length > room) pieces[shared.pop() as number] = null;
    return text().length > room ? `…${text().slice(1 - room)}` : text();
  };
}
