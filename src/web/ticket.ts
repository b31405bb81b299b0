import type { TicketFile } from "./messages.js";

/** A file or a folder, as the user gave it. */
export interface Item {
  name: string;
  isFolder: boolean;
  /** Each with its path in the folder. A file by itself has none. */
  files: { path: string; file: File | null }[];
}

/** All that a customer sent, which makes one report. */
export interface Ticket {
  text: string;
  items: Item[];
}

export const NO_TICKET: Ticket = { text: "", items: [] };
export const PASTED = "pasted text";

export const hasText = ({ text }: Ticket): boolean => text.trim() !== "";
export const namesIn = (ticket: Ticket): string[] => [
  ...(hasText(ticket) ? [PASTED] : []),
  ...ticket.items.map(({ name, isFolder }) => (isFolder ? `${name}/` : name)),
];

export const isEmpty = (ticket: Ticket): boolean => namesIn(ticket).length === 0;

export const sizeOf = ({ files }: Item): number => files.reduce((sum, { file }) => sum + (file?.size ?? 0), 0);

const contentOf = ({ files }: Item): string =>
  files.map(({ path, file }) => [path, file?.name, file?.size, file?.lastModified]).join();

/** What is given twice counts once. Two logs that share a name, as those of two minions do, are both kept. */
function withItems(ticket: Ticket, added: Item[]): Ticket {
  const items = [...ticket.items];
  const names = new Set([PASTED, ...items.map(({ name }) => name)]);
  const contents = new Set(items.map(contentOf));
  for (const item of added) {
    if (contents.has(contentOf(item))) continue;
    let name = item.name;
    for (let number = 2; names.has(name); number++) name = `${item.name} (${number})`;
    names.add(name);
    items.push({ ...item, name });
  }
  return { ...ticket, items };
}

const withText = (ticket: Ticket, text: string): Ticket =>
  text === "" ? ticket : { ...ticket, text: hasText(ticket) ? `${ticket.text}\n${text}` : text };

export const joined = (ticket: Ticket, { text, items }: Ticket): Ticket => withItems(withText(ticket, text), items);

export function filesOf(ticket: Ticket): TicketFile[] {
  return [
    ...(hasText(ticket) ? [{ name: PASTED, file: new File([ticket.text], PASTED) }] : []),
    ...ticket.items.flatMap(({ name, isFolder, files }) =>
      files.map(({ path, file }) => (isFolder ? { name: `${name}/${path}`, folder: name, file } : { name, file })),
    ),
  ];
}
