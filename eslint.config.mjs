import js from '@eslint/js';
import { n8nCommunityNodesPlugin } from '@n8n/eslint-plugin-community-nodes';
import nodesBase from 'eslint-plugin-n8n-nodes-base';
import tseslint from 'typescript-eslint';

const published = ['nodes/**/*.ts', 'credentials/**/*.ts'];
const n8nPlugins = {
	'@n8n/community-nodes': n8nCommunityNodesPlugin,
	'n8n-nodes-base': nodesBase,
};
const communityRules = n8nCommunityNodesPlugin.configs.recommended.rules;

export default tseslint.config(
	{ ignores: ['dist', '.build', 'coverage'] },
	{
		files: ['**/*.{ts,js,mjs}'],
		extends: [js.configs.recommended, tseslint.configs.strict],
		linterOptions: { reportUnusedDisableDirectives: 'error' },
	},
	{
		files: ['**/*.js'],
		languageOptions: { sourceType: 'commonjs' },
		// gulp and jest load their configuration as CommonJS.
		rules: { '@typescript-eslint/no-require-imports': 'off' },
	},
	{
		files: [...published, 'sandbox/**/*.ts'],
		extends: [tseslint.configs.recommendedTypeChecked],
		languageOptions: { parserOptions: { projectService: true } },
		rules: {
			'@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
			'@typescript-eslint/consistent-type-imports': 'error',
		},
	},
	{
		files: ['sandbox/**/*.ts', 'test/{e2e,bench}/**/*.ts'],
		rules: {
			'no-restricted-globals': [
				'error',
				{ name: 'fetch', message: 'Use fetchAndClose: a busy n8n resets a kept connection.' },
			],
		},
	},
	{
		files: published,
		plugins: n8nPlugins,
		rules: {
			...communityRules,
			...nodesBase.configs.nodes.rules,
			// A bundled library is loaded when first needed, by parsers that cannot await an import.
			'@typescript-eslint/no-require-imports': ['error', { allow: ['\\.bundle$'] }],
			// These two demand the opposite of n8n's community-node rules.
			'n8n-nodes-base/node-class-description-inputs-wrong-regular-node': 'off',
			'n8n-nodes-base/node-class-description-outputs-wrong': 'off',
		},
	},
	{
		files: ['credentials/**/*.ts'],
		rules: {
			...nodesBase.configs.credentials.rules,
			// It wants a slug of n8n's own docs, where the community-node rules want a URL.
			'n8n-nodes-base/cred-class-field-documentation-url-miscased': 'off',
		},
	},
	{
		files: ['package.json'],
		languageOptions: {
			parser: tseslint.parser,
			parserOptions: { extraFileExtensions: ['.json'] },
		},
		plugins: n8nPlugins,
		rules: {
			...communityRules,
			...nodesBase.configs.community.rules,
			// Only `prepare` builds the package when it is installed from a git URL.
			'@n8n/community-nodes/no-forbidden-lifecycle-scripts': 'off',
		},
	},
);
