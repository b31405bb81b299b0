import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";

/**
 * Salt's client logs the first for each job that it waits for: a batch's ping and waves, and an orchestration's steps,
 * too. A return that only quotes such a line is logged as a repr, so a quotation mark comes before it.
 */
const OWN_JID = /^[^'\n]*?(?:get_iter_returns for jid|Runner completed:) (\d{20}(?:_\d+)?)\b/;

/** A record can hold a whole return, and only its start is of use. */
const HEAD_BYTES = 600;

/**
 * Nothing on the bus says which process published a job, but the process's own log does. Salt sends it here as syslog,
 * since at debug level it holds secrets that must not reach a disk.
 */
export class ClientLog {
  readonly jids = new Set<string>();
  private readonly sockets = new Set<Socket>();
  private readonly server = createServer((socket) => this.read(socket));

  /** Gives the value for Salt's `--log-file`. */
  async open(): Promise<string> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    return `tcp://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** Whether every process that logged here has ended, and all that it sent has been read. */
  get isDrained(): boolean {
    return this.sockets.size === 0;
  }

  close(): void {
    this.server.close();
    for (const socket of this.sockets) socket.destroy();
  }

  private read(socket: Socket): void {
    this.sockets.add(socket);
    socket.on("error", () => {}).once("close", () => this.sockets.delete(socket));
    let head = "";
    socket.setEncoding("latin1").on("data", (text: string) => {
      // A zero byte ends each record.
      for (const [index, piece] of text.split("\0").entries()) {
        if (index > 0) {
          const jid = OWN_JID.exec(head)?.[1];
          if (jid) this.jids.add(jid);
          head = "";
        }
        head += piece.slice(0, HEAD_BYTES - head.length);
      }
    });
  }
}
