// Only the passing of time is replaced. See `VirtualClock`.
jest.mock('n8n-workflow', () => ({
	...jest.requireActual('n8n-workflow'),
	sleep: jest.requireActual('./virtualClock').virtualSleep,
}));

declare const requireOncePerWorker: (name: string) => unknown;

// Jest compiles every module again for each test file. These are the largest that n8n-core loads,
// and they hold no state or clock that a test depends on.
const SHARED_LIBRARIES = [
	'@langchain/core/tools',
	'@n8n/expression-runtime',
	'fast-glob',
	'jsonwebtoken',
	'ssh2',
	'undici',
	'winston',
	'xml2js',
	'zod',
	'zod/v4',
];
for (const name of SHARED_LIBRARIES) jest.doMock(name, () => requireOncePerWorker(name));
