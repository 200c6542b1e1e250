// Simulations of thousands of records or of hours of polling. They would hold up `npm test`.
module.exports = {
	...require('../jest.config'),
	rootDir: '..',
	testMatch: ['<rootDir>/test/**/*.long.test.ts'],
	testPathIgnorePatterns: [],
	testTimeout: 300_000,
};
