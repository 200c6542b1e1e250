import { chatCompletion, type ChatRequest } from '../../chat';
import { json, type Reply, type Request } from '../http/messages';
import { PAGE_PATH } from './markup';

export const MODEL_PATH = `${PAGE_PATH}/model`;

/** Stands in for the AI receptionist's model. Whatever it is asked, it looks up the next visit. */
export function serveModel({ body }: Request): Reply {
	const last = (body as Partial<ChatRequest> | undefined)?.messages?.at(-1);
	if (last?.role !== 'tool') {
		return json(200, chatCompletion([{ name: 'Find_next_visit', values: {} }]));
	}
	const time = /"start_time_london":\s*"([^"]+)"/.exec(last.content)?.[1];
	return json(200, chatCompletion(time ? `Your next visit is on ${time}.` : 'I found no visit.'));
}
