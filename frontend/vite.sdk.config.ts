import { defineConfig } from 'vite'

// The SDK is built apart from the pages so that it is one file with no imports.
export default defineConfig({
  publicDir: false,
  build: {
    emptyOutDir: false,
    lib: { entry: 'src/sdk/index.ts', formats: ['es'], fileName: 'sdk' },
    rolldownOptions: { output: { minify: true } },
  },
})
