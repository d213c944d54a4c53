import { readdirSync } from 'node:fs'
import vue from '@vitejs/plugin-vue'
import { defineConfig } from 'vitest/config'

export default defineConfig({
  // Relative URLs let a proxy mount the pages under any path prefix.
  base: './',
  plugins: [vue({ features: { optionsAPI: false } })],
  build: {
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    rolldownOptions: {
      input: readdirSync(import.meta.dirname).filter((file) => file.endsWith('.html')).sort(),
      // go:embed skips names that start with "_", which a shared chunk's own name may.
      output: { chunkFileNames: 'assets/chunk-[hash].js', assetFileNames: 'assets/asset-[hash][extname]' },
    },
  },
  test: { include: ['{src,test}/**/*.test.ts'], maxWorkers: 1 },
})
