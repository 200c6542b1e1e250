import { json } from 'node:stream/consumers';

import { LoopbackServer } from '../../../sandbox/loopback';

interface Publication {
	_attachments: Record<string, { data: string }>;
}

/** An npm registry on loopback that serves whatever was last published to it under each name. */
export async function startRegistry() {
	const documents = new Map<string, string | Buffer>();
	const server = new LoopbackServer(0, async (request, response) => {
		const path = request.url ?? '';
		if (request.method === 'PUT') {
			const { _attachments, ...metadata } = (await json(request)) as Publication;
			documents.set(path, JSON.stringify(metadata));
			for (const [name, { data }] of Object.entries(_attachments)) {
				documents.set(`${path}/-/${name}`, Buffer.from(data, 'base64'));
			}
		}
		response.writeHead(documents.has(path) ? 200 : 404).end(documents.get(path) ?? '{}');
	});
	await server.start();
	const { host } = new URL(server.origin);

	return {
		/** npm will not publish without a token, though any will do here. */
		npmArgs: [`--registry=http://${host}`, `--//${host}/:_authToken=invented`],
		close: () => server.stop(),
	};
}
