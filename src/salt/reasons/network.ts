import { fact, says, worksElsewhere } from "./clues.js";
import type { Reason } from "./reason.js";
import { dryRun, lostValue, madeLater, PROXY_UNKNOWN, URL_FACT, worksByHand } from "./state-suspects.js";
import { reachServer, resolveName, type Step } from "./steps.js";

/** What fails in turn when a server cannot be reached. */
const NEEDS_SERVER = [
  "download-failed",
  "repository-unreachable",
  "repository-key-import",
  "repository-not-configured",
  "package-not-found",
  "pip-not-found",
  "image-pull-failed",
  "source-hash-missing",
  "chocolatey-failed",
];
const SERVER_FACTS = [
  /host='(?<server>\w[\w.-]{0,252})', port=(?<port>\d{1,5})/,
  /onnect to (?<server>\w[\w.-]{0,252})(?: port |:)(?<port>\d{1,5})/,
  URL_FACT,
];
const SHOW_CERTIFICATE: Step = {
  host: "openssl s_client -connect {server}:443 -brief",
  windows: "curl.exe -vI https://{server}",
  note: "the certificate, and whether the system trusts it",
};

/** These only follow where a program could not connect. */
const NEED_A_SERVER = [
  "download-failed",
  "image-pull-failed",
  "postgres-failed",
  "pip-not-found",
  "repository-not-configured",
  "vault-failed",
];

export const NETWORK_REASONS: Reason[] = [
  {
    name: "tls-certificate",
    explains: [...NEEDS_SERVER, "connection-refused", "server-unreachable", "vault-failed"],
    fault: "host",
    summary: "A server's TLS certificate could not be verified.",
    patterns: [
      { literal: "certificate verify failed" },
      { literal: "SSL certificate problem: " },
      { literal: "Certificate verification failed: " },
      {
        literal: "x509: certificate ",
        regex: /x509: (?<detail>certificate (?:signed by unknown authority|has expired))/,
      },
    ],
    facts: [/(?:verify failed|certificate problem): (?<detail>[A-Za-z][a-z -]{4,60}[a-z])/, ...SERVER_FACTS],
    titles: [
      "the certificate of {server} was not trusted: {detail}",
      "a server's certificate was not trusted: {detail}",
      "the certificate of {server} was not trusted",
      "a server's certificate was not trusted",
    ],
    why: "The client could not follow the certificate to an authority that it knows, for this name and this date.",
    suspects: [
      {
        name: "authority-unknown",
        title: "its authority is not in the list that this client uses",
        why: "Salt's own Python may use a list of its own, not the system's. A company's authority, or that of an inspecting proxy, is in neither until it is added.",
        shownBy: [says(/self.signed certificate/)],
        favouredBy: [says(/unable to get local issuer|unknown authority|issuer is unknown/), worksByHand],
        ruledOutBy: [says(/has expired|not yet valid|mismatch/)],
        fix: [
          {
            note: "add the authority to the host's trust store; for Salt's own downloads, name that file in ca_bundle in the minion's configuration",
          },
        ],
      },
      {
        name: "chain-incomplete",
        title: "the server does not send its intermediate certificate",
        ruledOutBy: [says(/has expired|not yet valid|mismatch|self.signed/)],
        fix: [{ note: "let the server send its whole chain" }],
      },
      {
        name: "out-of-date",
        title: "it or a root in the host's list has expired, or the host's clock is wrong",
        shownBy: [says(/has expired|not yet valid/)],
        ruledOutBy: [says(/unable to get local issuer|unknown authority|self.signed|mismatch/)],
        fix: [
          {
            host: "date -u",
            windows: "Get-Date",
            note: "if this is right, renew the certificate; if other hosts trust it, update ca-certificates here",
          },
        ],
      },
      {
        name: "other-name",
        title: "it is made out to another name",
        isRare: true,
        shownBy: [says(/(?:Hostname|IP address) mismatch|no alternative certificate subject name/)],
        fix: [{ note: "use a name that the certificate lists, or issue one for this name" }],
      },
    ],
    check: [SHOW_CERTIFICATE],
    fix: [],
    samples: [
      "[SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed: unable to get local issuer certificate (_ssl.c:1007)",
      "curl: (60) SSL certificate problem: certificate has expired",
      "Certificate verification failed: The certificate is NOT trusted.",
      "tls: failed to verify certificate: x509: certificate signed by unknown authority",
    ],
    nearMiss: "The certificate /etc/ssl/app.crt is valid",
  },
  {
    name: "name-unresolved",
    explains: [...NEEDS_SERVER, "mount-refused", "mysql-unreachable"],
    fault: "host",
    summary: "A server's name could not be resolved.",
    patterns: [
      { literal: "Temporary failure resolving '", regex: /resolving '(?<server>\w[\w.-]{0,252})'/ },
      { literal: "Could not resolve host: ", regex: /resolve host: (?<server>\w[\w.-]{0,252})/ },
      { literal: "Could not resolve '", regex: /resolve '(?<server>\w[\w.-]{0,252})'/ },
      { literal: "Name or service not known" },
      { literal: "Temporary failure in name resolution" },
      { literal: "getaddrinfo failed" },
    ],
    facts: [
      /(?:\(host='|Failed to cache https?:\/\/(?:[^\s/]{1,200}@)?)(?<server>\w[\w.-]{0,252})(?:'|(?::\d{1,5})?\/)/,
      URL_FACT,
    ],
    titles: ["the name {server} does not resolve", "a server's name does not resolve"],
    why: "The host asked its name servers, and got no address.",
    suspects: [
      {
        name: "name-wrong",
        title: "the name is wrong, or is not in this host's DNS",
        ruledOutBy: [worksByHand],
        fix: [{ note: "correct the name, or add it to DNS or the hosts file" }],
      },
      {
        name: "dns-down",
        title: "the host's name servers do not answer",
        favouredBy: [says(/Temporary failure/)],
        check: {
          host: "cat /etc/resolv.conf",
          windows: "Get-DnsClientServerAddress",
          note: "the name servers that it asks",
        },
        fix: [{ note: "mend the host's name servers; if it fails only early in a boot, give the state retry" }],
      },
      PROXY_UNKNOWN,
      lostValue("server"),
    ],
    check: [resolveName("{server}", "whether it resolves now")],
    fix: [],
    samples: [
      "Temporary failure resolving 'deb.example.com'",
      "curl: (6) Could not resolve host: files.example.com",
      "Could not resolve 'deb.example.com'",
      "Failed to cache https://files.example.com/app.tgz: Error: [Errno -2] Name or service not known reading /app.tgz",
      "socket.gaierror: [Errno -3] Temporary failure in name resolution",
      "socket.gaierror: [Errno 11001] getaddrinfo failed",
    ],
    nearMiss: "Could not resolve dependencies for project app",
  },
  {
    name: "address-in-use",
    explains: ["service-failed", "package-script-failed"],
    fault: "host",
    summary: "A program could not listen on a port that another already has.",
    patterns: [{ literal: "Address already in use" }, { literal: "bind: address already in use" }],
    facts: [
      /bind\(\) to \S{1,50}:(?<port>\d{1,5}) failed/,
      /(?:listen tcp[46]?|bind to address) \S{0,50}:(?<port>\d{1,5})\b/,
    ],
    titles: ["port {port} is already in use", "a port is already in use"],
    why: "Another program listens there, or an earlier copy of the same one is still running.",
    check: [{ host: "ss -ltunp", windows: "netstat -abno", note: "who listens on which port" }],
    fix: [{ note: "stop that process, or give one of the two another port" }],
    samples: [
      "nginx: [emerg] bind() to 0.0.0.0:80 failed (98: Address already in use)",
      "listen tcp :9100: bind: address already in use",
    ],
    nearMiss: "The name is already in use",
  },
  {
    name: "connection-refused",
    explains: NEED_A_SERVER,
    fault: "host",
    summary: "Nothing listened where a program tried to connect.",
    isSymptom: true,
    patterns: [
      { literal: "Connection refused", regex: /(?:Errno \d{1,3}\]|\(111:?|:) "?Connection refused/ },
      { literal: "target machine actively refused it" },
    ],
    facts: SERVER_FACTS,
    titles: ["{server} refused the connection on port {port}", "a connection was refused"],
    why: "The machine answered, and nothing listens on that port, or a firewall rejects it.",
    suspects: [
      {
        name: "not-listening",
        title: "the service is down, or listens on another address or port",
        fix: [{ note: "start the service, or use the address and port on which it listens" }],
      },
      {
        ...madeLater("the service", /\bservice\.running\b/, reachServer("if it answers now, it was only not up yet")),
        title: "the service was not up yet when the state ran",
        why: "service.running returns once the process has started, which can be long before it listens.",
        fix: [{ note: "require its service.running, and give this state retry: {attempts: 5, interval: 10}" }],
      },
      { ...PROXY_UNKNOWN, isRare: true, ruledOutBy: [fact("server", /^(?:localhost|127\.)/)] },
      dryRun("the service"),
    ],
    check: [reachServer("whether it answers now")],
    fix: [],
    samples: [
      "HTTPConnectionPool(host='localhost', port=8500): Max retries exceeded with url: /v1/status (Caused by NewConnectionError('Failed to establish a new connection: [Errno 111] Connection refused'))",
      "[WinError 10061] No connection could be made because the target machine actively refused it",
    ],
    nearMiss: "Connection closed by remote host",
  },
  {
    name: "server-unreachable",
    explains: NEED_A_SERVER,
    fault: "host",
    summary: "A connection to another server timed out, or had no route.",
    isSymptom: true,
    patterns: [
      { literal: "Connection timed out", regex: /(?:Errno \d{1,3}\]|:) Connection timed out/ },
      { literal: "No route to host" },
      { literal: "Network is unreachable" },
      { literal: "Timeout while connecting" },
    ],
    facts: SERVER_FACTS,
    titles: ["{server} cannot be reached on port {port}", "a server cannot be reached"],
    why: "Nothing answered at that address.",
    suspects: [
      {
        name: "traffic-blocked",
        title: "a firewall or a missing route keeps this host from the server",
        favouredBy: [worksElsewhere, says(/No route to host|Network is unreachable/)],
        fix: [{ note: "open the port, or add the route; No route to host is also how firewalld rejects" }],
      },
      PROXY_UNKNOWN,
      {
        name: "server-down",
        title: "the server is down, or the address is wrong",
        ruledOutBy: [worksElsewhere, worksByHand],
        fix: [{ note: "try it from another host, and start it or correct the address" }],
      },
    ],
    check: [reachServer("if it answers here, only Salt's way to it differs")],
    fix: [],
    samples: [
      "TimeoutError: [Errno 110] Connection timed out",
      "OSError: [Errno 113] No route to host",
      "OSError: [Errno 101] Network is unreachable",
      "Error: Timeout while connecting reading /app.tgz",
    ],
    nearMiss: "Message timed out",
  },
];
