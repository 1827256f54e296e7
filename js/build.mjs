// Bundles each js/views/NAME.ts, or just those named, into trajseg_widgets/widgets/static.
// A view's other modules live in js/views/NAME/. The bundles are committed so that installing
// needs no Node.
import { readdirSync } from "node:fs";
import { build } from "esbuild";

const named = process.argv.slice(2).map((name) => `${name}.ts`);
const all = readdirSync("js/views").filter((file) => file.endsWith(".ts"));

await build({
  entryPoints: (named.length ? named : all).map((file) => `js/views/${file}`),
  outdir: "trajseg_widgets/widgets/static",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
});
