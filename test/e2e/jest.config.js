const { transform } = require('../../jest.config');

// A costly file runs on one n8n only: `*.n8n1.test.ts` or `*.n8n2.test.ts`. E2E_ALL=1 lifts this.
const otherN8n = parseInt(process.versions.node, 10) >= 24 ? 1 : 2;

module.exports = {
	rootDir: '../..',
	roots: ['<rootDir>/test/e2e'],
	testMatch: ['**/*.test.ts'],
	testPathIgnorePatterns: process.env.E2E_ALL ? [] : [`\\.n8n${otherN8n}\\.test\\.ts$`],
	transform,
	globalSetup: '<rootDir>/test/e2e/support/globalSetup.ts',
	globalTeardown: '<rootDir>/test/e2e/support/globalTeardown.ts',
	// These tests mostly wait, for polls and rate limits, so more of them run than there are cores.
	maxWorkers: 3,
	testTimeout: 300_000,
};
