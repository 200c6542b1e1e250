declare const requireOncePerWorker: (name: string) => object;

// Jest would compile these again for each test file, and run them cold.
const SHARED_LIBRARIES = [
	'@e965/xlsx',
	'@n8n/di',
	'libphonenumber-js/max',
	'luxon',
	'n8n-core',
	'transliteration',
];
for (const name of SHARED_LIBRARIES) jest.doMock(name, () => requireOncePerWorker(name));

// Only the passing of time is replaced. See `VirtualClock`.
jest.doMock('n8n-workflow', () => ({
	...requireOncePerWorker('n8n-workflow'),
	sleep: jest.requireActual('./virtualClock').virtualSleep,
}));
