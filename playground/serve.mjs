// Builds the playground into playground/dist, which any static host can serve, and serves it on this computer.
// Usage: node playground/serve.mjs [port]
import { context, stop } from 'esbuild';
import { rmSync } from 'node:fs';

const outdir = 'playground/dist';
rmSync(outdir, { recursive: true, force: true });
const build = await context({
  entryPoints: ['playground/index.html', 'playground/style.css', 'playground/main.ts', 'playground/worker/worker.ts'],
  entryNames: '[name]',
  loader: { '.html': 'copy' },
  bundle: true,
  splitting: true,
  format: 'esm',
  minify: true,
  outdir,
});
await build.rebuild();
await build.dispose();

// esbuild's own process can outlive a killed parent, and keep the port and the output open.
process.on('SIGTERM', () => stop().then(() => process.exit()));

// A context with nothing to build only serves files.
const server = await context({});
const { port } = await server.serve({ servedir: outdir, host: '127.0.0.1', port: Number(process.argv[2] ?? 8000) });
console.log(`The playground is at http://127.0.0.1:${port}/`);
