// Runs before each Trunk build: bundles the page's script for index.html to pick up.

import { buildSync } from "esbuild";

buildSync({
  entryPoints: ["web/js/page.ts"],
  outfile: "target/js/page.js",
  bundle: true,
  minify: true,
  globalName: "Orrery",
});
