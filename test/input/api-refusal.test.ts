import { expect, test } from "vitest";
import { capture, job } from "../support/bus.js";
import { saltscope } from "../support/command.js";

test.each([
  ["CherryPy's page", "<!DOCTYPE html PUBLIC>\n<html>\n<head>\n    <title>401 Unauthorized</title>\n</head></html>\n"],
  ["Tornado's page", "<html><title>401: Unauthorized</title><body>401: Unauthorized</body></html>"],
  ["a proxy's page", "<html>\r\n<head><title>401 Authorization Required</title></head>\r\n"],
  ["the headers", "HTTP/1.1 401 Unauthorized\r\nContent-Length: 0\r\n\r\n"],
  ["Tornado's redirect", "HTTP/1.1 302 Found\r\nLocation: /login\r\n\r\n"],
  ["Tornado's login page", '{"status": "401 Unauthorized", "return": "Please log in"}'],
  ["CherryPy's login page", '{"status": null, "return": "Please log in"}'],
  ["indented JSON", '{\n  "status": 401,\n  "return": "Authentication denied"\n}\n'],
  ["YAML", "return: Please log in\nstatus: 401 Unauthorized\n"],
  ["curl's own words", "curl: (22) The requested URL returned error: 401\n"],
])("a refused token is told from %s", (_, input) => {
  expect(saltscope([], { input })).toMatchObject({ status: 2, stderr: expect.stringContaining("refused the token") });
});

test("another error page is not taken for one", () => {
  expect(saltscope([], { input: "<title>404 Not Found</title>\nroom 401\n" }).stderr).toContain("no Salt events");
});

test("a 401 beside events hides none of them", () => {
  const ping = job(0, "test.ping", ["a"]);
  const input = capture("HTTP/1.1 401 Unauthorized", ping.publish, ping.ret(1, "a"));
  expect(saltscope([], { input })).toMatchObject({ status: 0, stderr: "" });
});
