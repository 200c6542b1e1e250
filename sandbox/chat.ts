import { randomUUID } from 'node:crypto';

/** What n8n's OpenAI Chat Model sends. */
export interface ChatRequest {
	messages: Array<{ role: string; content: string }>;
	tools: Array<{ function: { name: string } }>;
}

export interface ToolCall {
	name: string;
	values: object;
}

/** A model's turn in OpenAI's format: its answer, or its calls to tools. */
export function chatCompletion(turn: string | ToolCall[]): object {
	const isAnswer = typeof turn === 'string';
	const calls = isAnswer
		? undefined
		: turn.map(({ name, values }) => ({
				id: `call_${randomUUID()}`,
				type: 'function',
				function: { name, arguments: JSON.stringify(values) },
			}));
	const message = { role: 'assistant', content: isAnswer ? turn : '', tool_calls: calls };
	return {
		id: randomUUID(),
		object: 'chat.completion',
		choices: [{ index: 0, message, finish_reason: isAnswer ? 'stop' : 'tool_calls' }],
		usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 },
	};
}
