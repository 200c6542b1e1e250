module.exports = {
	testMatch: ['<rootDir>/test/**/*.test.ts'],
	testPathIgnorePatterns: ['<rootDir>/test/e2e/'],
	transform: { '\\.ts$': ['@swc/jest', { jsc: { target: 'es2022' } }] },
	setupFiles: ['<rootDir>/test/support/setup.ts'],
	// Jest's default keeps a core free, which leaves a two-core machine one worker.
	maxWorkers: '100%',
	testTimeout: 30_000,
};
