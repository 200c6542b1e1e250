const { TestEnvironment } = require('jest-environment-node');

/** Jest's Node environment, plus the worker's own `require`, whose cache outlives a test file. */
module.exports = class extends TestEnvironment {
	constructor(...args) {
		super(...args);
		this.global.requireOncePerWorker = require;
	}
};
