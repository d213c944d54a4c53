import js from '@eslint/js'
import vue from 'eslint-plugin-vue'
import { defineConfig, globalIgnores } from 'eslint/config'
import globals from 'globals'
import ts from 'typescript-eslint'

export default defineConfig(
  globalIgnores(['dist', 'types', 'test-results']),
  js.configs.recommended,
  ts.configs.recommended,
  vue.configs['flat/recommended-error'],
  vue.configs['no-layout-rules'],
  { languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  { files: ['**/*.vue'], languageOptions: { parserOptions: { parser: ts.parser } } },
  { rules: { eqeqeq: 'error', 'vue/require-default-prop': 'off' } },
)
