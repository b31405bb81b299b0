import type { Reason } from "./reason.js";

export const NETWORK_REASONS: Reason[] = [
  {
    name: "tls-certificate",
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
    facts: [/(?:verify failed|certificate problem): (?<detail>[A-Za-z][a-z -]{4,60}[a-z])/],
    titles: ["a server's certificate was not trusted: {detail}", "a server's certificate was not trusted"],
    why: "It has expired, is for another name, lacks its chain, or comes from an authority that this host does not know, as behind an inspecting proxy. A wrong clock has the same effect.",
    check: [
      { host: "openssl s_client -connect SERVER:443 -brief", note: "the certificate, and why it fails" },
      { host: "date -u", note: "the host's clock" },
    ],
    fix: [
      { note: "renew the certificate or serve its whole chain, or add the authority to the host's trust store" },
      { note: "for Salt's own downloads, ca_bundle in the minion's configuration names the file of authorities" },
    ],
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
    ],
    titles: ["the name {server} does not resolve", "a server's name does not resolve"],
    why: "The name is wrong, or this host's DNS does not work, as can happen early in a boot. A host behind a proxy often cannot resolve outside names at all.",
    check: [
      { host: "getent hosts {server}", note: "whether it resolves now" },
      { host: "cat /etc/resolv.conf", note: "the name servers that it asks" },
    ],
    fix: [
      {
        note: "change the name or the host's name servers; behind a proxy, configure it for that program, and as proxy_host and proxy_port for Salt",
      },
    ],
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
    fault: "host",
    summary: "A program could not listen on a port that another already has.",
    patterns: [{ literal: "Address already in use" }, { literal: "bind: address already in use" }],
    facts: [/bind\(\) to \S{1,50}:(?<port>\d{1,5}) failed/],
    titles: ["port {port} is already in use", "a port is already in use"],
    why: "Another program listens there, or an earlier copy of the same one is still running.",
    check: [{ host: "ss -ltunp", note: "who listens on which port" }],
    fix: [{ note: "stop that process, or give one of the two another port" }],
    samples: [
      "nginx: [emerg] bind() to 0.0.0.0:80 failed (98: Address already in use)",
      "listen tcp :9100: bind: address already in use",
    ],
    nearMiss: "The name is already in use",
  },
  {
    name: "connection-refused",
    fault: "host",
    summary: "Nothing listened where a program tried to connect.",
    isSymptom: true,
    patterns: [
      { literal: "Connection refused", regex: /(?:Errno \d{1,3}\]|\(111:?|:) "?Connection refused/ },
      { literal: "target machine actively refused it" },
    ],
    facts: [/host='(?<server>\w[\w.-]{0,252})', port=(?<port>\d{1,5})/],
    titles: ["{server} refused the connection on port {port}", "a connection was refused"],
    why: "The service is down, listens elsewhere, or is behind a firewall that rejects. One that an earlier state has just started may not be ready yet.",
    check: [{ host: "nc -vz -w 5 {server} {port}", note: "whether it answers now" }],
    fix: [
      {
        note: "start the service or change the address; if it is only slow to start, give the state retry: {attempts: 5, interval: 10}",
      },
    ],
    samples: [
      "HTTPConnectionPool(host='localhost', port=8500): Max retries exceeded with url: /v1/status (Caused by NewConnectionError('Failed to establish a new connection: [Errno 111] Connection refused'))",
      "[WinError 10061] No connection could be made because the target machine actively refused it",
    ],
    nearMiss: "Connection closed by remote host",
  },
  {
    name: "server-unreachable",
    fault: "host",
    summary: "A connection to another server timed out, or had no route.",
    isSymptom: true,
    patterns: [
      { literal: "Connection timed out", regex: /(?:Errno \d{1,3}\]|:) Connection timed out/ },
      { literal: "No route to host" },
      { literal: "Network is unreachable" },
      { literal: "Timeout while connecting" },
    ],
    facts: [/host='(?<server>\w[\w.-]{0,252})', port=(?<port>\d{1,5})/],
    titles: ["{server} cannot be reached on port {port}", "a server cannot be reached"],
    why: "The server is down, a firewall drops the traffic, or the host needs a proxy. A daemon does not have the proxy variables of your shell.",
    check: [{ host: "nc -vz -w 5 {server} {port}", note: "whether it answers now" }],
    fix: [
      {
        note: "let the firewall pass the traffic, or configure the proxy for that program, and as proxy_host and proxy_port for Salt",
      },
    ],
    samples: [
      "TimeoutError: [Errno 110] Connection timed out",
      "OSError: [Errno 113] No route to host",
      "OSError: [Errno 101] Network is unreachable",
      "Error: Timeout while connecting reading /app.tgz",
    ],
    nearMiss: "Message timed out",
  },
];
