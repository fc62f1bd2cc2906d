// A static web server for the tests. `node server.js FOLDER` serves a folder on a free port of loopback, and prints it.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const TYPES = {
  ".html": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export const policyOf = (page) => readFileSync(page, "utf8").match(/"Content-Security-Policy"\s+content="([^"]+)"/)[1];

/** Resolves to the server and its address. `headers` gives more of them for a file's extension. */
export async function serve(folder, { types = TYPES, headers = () => ({}) } = {}) {
  const server = createServer(async (request, response) => {
    const path = join(folder, new URL(request.url, "http://127.0.0.1").pathname.replace(/\/$/, "/index.html"));
    const body = await readFile(path).catch(() => null);
    const type = types[extname(path)] ?? "text/plain";
    response.writeHead(body ? 200 : 404, { "Content-Type": type, ...headers(extname(path)) }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { server, address: `http://127.0.0.1:${server.address().port}/` };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const folder = process.argv[2];
  // The page's own policy does not reach into its worker, so scripts get it as a header.
  const policy = { "Content-Security-Policy": policyOf(join(folder, "index.html")) };
  const { server } = await serve(folder, { headers: (extension) => (extension === ".js" ? policy : {}) });
  console.log(`port ${server.address().port}`);
}
