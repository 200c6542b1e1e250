const { mkdtempSync, rmSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');

const { TestEnvironment } = require('jest-environment-node');

// n8n-core writes its instance settings on first use, and they must not land in a real ~/.n8n.
const userFolder = mkdtempSync(join(tmpdir(), 'practice-platform-test-'));
process.env.N8N_USER_FOLDER = userFolder;
process.env.N8N_ENCRYPTION_KEY = 'test';
process.env.N8N_LOG_LEVEL = 'silent';
process.on('exit', () => rmSync(userFolder, { recursive: true, force: true }));

/** Jest's Node environment, plus the worker's own `require`, whose cache outlives a test file. */
module.exports = class extends TestEnvironment {
	constructor(...args) {
		super(...args);
		this.global.requireOncePerWorker = require;
		// What it loads must read the test's clock, and know the test's errors, as in one process.
		Object.assign(this.global, { Date, Error });
	}
};
