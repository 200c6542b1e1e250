module.exports = {
	testMatch: ['<rootDir>/test/**/*.test.ts'],
	testPathIgnorePatterns: ['<rootDir>/test/e2e/', '\\.long\\.test\\.ts$'],
	// The benchmark's build holds a second package.json of this name.
	modulePathIgnorePatterns: ['<rootDir>/.build/'],
	transform: { '\\.ts$': ['@swc/jest', { jsc: { target: 'es2022' } }] },
	testEnvironment: '<rootDir>/test/support/environment.js',
	setupFiles: ['<rootDir>/test/support/setup.ts'],
	// Jest's sandbox is slow to look up a global, and these stand in every hot loop.
	sandboxInjectedGlobals: ['Array', 'JSON', 'Math', 'Number', 'Object', 'Promise', 'Set', 'String'],
	// Jest's default keeps a core free, which leaves a two-core machine one worker.
	maxWorkers: '100%',
	testTimeout: 60_000,
};
