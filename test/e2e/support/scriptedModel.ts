import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

import { LOOPBACK } from '../../../sandbox/ports';

interface ChatRequest {
	messages: Array<{ role: string; content: string }>;
	tools: Array<{ function: { name: string } }>;
}

/**
 * A chat model on loopback, in OpenAI's format. Each turn of the script lists the arguments of its
 * calls to the first tool; after the last turn it answers "Done".
 */
export async function startScriptedModel(script: object[][]) {
	const requests: ChatRequest[] = [];
	const server = createServer(async (request, response) => {
		const chat = (await json(request)) as ChatRequest;
		const calls = script[requests.push(chat) - 1]?.map((values) => ({
			id: `call_${randomUUID()}`,
			type: 'function',
			function: { name: chat.tools[0].function.name, arguments: JSON.stringify(values) },
		}));
		const message = { role: 'assistant', content: calls ? '' : 'Done', tool_calls: calls };
		const choices = [{ index: 0, message, finish_reason: calls ? 'tool_calls' : 'stop' }];
		response.setHeader('content-type', 'application/json');
		response.end(
			JSON.stringify({
				id: randomUUID(),
				object: 'chat.completion',
				choices,
				usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 },
			}),
		);
	});
	await once(server.listen(0, LOOPBACK), 'listening');

	return {
		/** The values of an n8n credential of type `openAiApi`. */
		credentials: {
			apiKey: 'invented',
			url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/v1`,
		},
		/** What the tool had answered by the model's last turn. */
		toolResults: () =>
			requests.at(-1).messages.flatMap(({ role, content }) => (role === 'tool' ? content : [])),
		close: () => server.close().closeAllConnections(),
	};
}
