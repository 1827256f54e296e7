// Bundles the script of the book's live cells, and its worker, into the folder that is given.
import { build } from "esbuild";

await build({
  entryPoints: ["js/book/page.ts", "js/book/worker.ts"],
  outdir: process.argv[2],
  bundle: true,
  minify: true,
  target: "es2022",
});
