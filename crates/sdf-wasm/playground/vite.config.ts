import { defineConfig } from "vite";

export default defineConfig({
  // So that a build can be served from any folder.
  base: "./",
  // The package and the fixtures lie outside this folder.
  server: { fs: { allow: ["..", "../../../fixtures/meshes", "../../../fixtures/samples"] } },
  worker: { format: "es" },
  build: { assetsInlineLimit: 0, chunkSizeWarningLimit: 1000 },
});
