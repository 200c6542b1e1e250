import { json } from 'node:stream/consumers';

import type { ChatRequest } from '../../../sandbox/chat';
import { chatCompletion } from '../../../sandbox/chat';
import { LoopbackServer } from '../../../sandbox/loopback';

const TOOL = Symbol('tool');

/** In a script, the arguments of a call to the tool of this name. */
export const toolCall = (name: string, values: object) => ({ ...values, [TOOL]: name });

/**
 * A chat model on loopback, in OpenAI's format. Each turn of the script lists the arguments of its
 * calls, to the first tool unless one is named; after the last turn it answers "Done".
 */
export async function startScriptedModel(script: object[][]) {
	const requests: ChatRequest[] = [];
	const server = new LoopbackServer(0, async (request, response) => {
		const chat = (await json(request)) as ChatRequest;
		const calls = script[requests.push(chat) - 1]?.map((values) => ({
			name: values[TOOL] ?? chat.tools[0].function.name,
			values,
		}));
		response.setHeader('content-type', 'application/json');
		response.end(JSON.stringify(chatCompletion(calls ?? 'Done')));
	});
	await server.start();

	return {
		/** The values of an n8n credential of type `openAiApi`. */
		credentials: { apiKey: 'invented', url: `${server.origin}/v1` },
		/** All that the model was sent before its first turn. */
		prompt: () => JSON.stringify(requests[0]),
		/** What the tool had answered by the model's last turn. */
		toolResults: () =>
			requests.at(-1).messages.flatMap(({ role, content }) => (role === 'tool' ? content : [])),
		close: () => server.stop(),
	};
}
