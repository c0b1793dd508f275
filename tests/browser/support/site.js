// Serves the built site as a plain static host does: from a sub-path, and with ten minutes' caching.

import { once } from "node:events";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const SUB_PATH = "/course/orrery/";
const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/**
 * `files` maps names to contents, and may be changed. While `down` is set, nothing answers.
 * `hold(pattern)` keeps matching files back until the function that it returns is called.
 */
export async function serveSite() {
  const folder = process.env.ORRERY_SITE ?? join(ROOT, "dist");
  if (!existsSync(folder)) throw new Error(`${folder} is missing: run \`cargo xtask dist\`.`);
  const files = new Map(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]));
  const site = { files, served: new Set(), down: false };
  let held = { pattern: /^$/ };
  site.hold = (pattern) => {
    held = { pattern };
    held.released = new Promise((resolve) => (held.release = resolve));
    return held.release;
  };
  const server = createServer(async (request, response) => {
    if (site.down) return request.socket.destroy();
    const path = request.url.split("?")[0];
    const name = path.slice(SUB_PATH.length) || "index.html";
    if (!path.startsWith(SUB_PATH) || !files.has(name)) return response.writeHead(404).end();
    if (held.pattern.test(name)) await held.released;
    site.served.add(name);
    response.writeHead(200, { "content-type": TYPES[extname(name)], "cache-control": "max-age=600" });
    response.end(files.get(name));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  site.origin = `http://127.0.0.1:${server.address().port}`;
  site.url = site.origin + SUB_PATH;
  site.close = () => server.close().closeAllConnections();
  return site;
}
