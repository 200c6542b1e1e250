import { fetchAndClose, LoopbackServer } from '../../sandbox/loopback';

it('sends each request on a connection of its own, with its headers', async () => {
	const connections = new Set();
	const server = new LoopbackServer(0, (request, response) => {
		connections.add(request.socket);
		response.end(request.headers.cookie);
	});
	await server.start();

	const answers = [];
	for (const cookie of ['a', 'b', 'c', 'd']) {
		answers.push(await (await fetchAndClose(server.origin, { headers: { cookie } })).text());
	}
	await server.stop();

	expect(answers).toEqual(['a', 'b', 'c', 'd']);
	expect(connections.size).toBe(4);
});
