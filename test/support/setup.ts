// Only the passing of time is replaced. See `VirtualClock`.
jest.mock('n8n-workflow', () => ({
	...jest.requireActual('n8n-workflow'),
	sleep: jest.requireActual('./virtualClock').virtualSleep,
}));
