// Runs after each Trunk build. Trunk puts a hash in every file's name but the workers'; this does
// the same for them, so that no cache can pair one release's page with another's engine.
// Then it writes the service worker, which lists the files.

import { createHash } from "node:crypto";
import { readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";

const site = process.env.TRUNK_STAGING_DIR;
if (!site) throw new Error("This script is a Trunk hook: TRUNK_STAGING_DIR is not set.");
const path = (name: string) => join(site, name);

function digest(...contents: (string | Buffer)[]): string {
  const hash = createHash("sha256");
  for (const content of contents) hash.update(content);
  return hash.digest("hex").slice(0, 16);
}

function bundle(entry: string, define: Record<string, string> = {}): string {
  const options = { entryPoints: [entry], bundle: true, minify: true, define };
  return buildSync({ ...options, write: false }).outputFiles[0]!.text;
}

function sealWorker(edition: string): string {
  const script = `${readFileSync(path(`${edition}.js`), "utf8")}\n${bundle("web/js/workers/worker.ts")}`;
  const name = `${edition}-${digest(script, readFileSync(path(`${edition}_bg.wasm`)))}`;
  writeFileSync(path(`${name}.js`), script);
  rmSync(path(`${edition}.js`));
  renameSync(path(`${edition}_bg.wasm`), path(`${name}.wasm`));
  return name;
}

const [basic, whole] = [sealWorker("basic"), sealWorker("whole")];
// The small engine serves only a first visit, so it is not kept for use offline.
const files = readdirSync(site).filter((name) => name !== "index.html" && !name.startsWith(basic));
const version = digest(...files);
const meta = Object.entries({ basic, whole, release: version })
  .map(([name, content]) => `<meta name="orrery-${name}" content="${content}">`)
  .join("");
const page = readFileSync(path("index.html"), "utf8");
writeFileSync(path("index.html"), page.replace(/<meta name="orrery-release"[^>]*>/, meta));

const release = { VERSION: JSON.stringify(version), FILES: JSON.stringify(files) };
writeFileSync(path("service-worker.js"), bundle("web/js/workers/service-worker.ts", release));
