import type { ApiResponse } from '../../../shared/api/client';
import { Failure, settle } from '../../../shared/api/failure';
import { readLists } from '../../../shared/api/pages';
import { discardToken } from '../../../shared/api/token';
import { API } from '../../../shared/model/api';
import type { Task } from '../../../shared/model/records/tasks';
import { task as taskShape } from '../../../shared/model/records/tasks';
import { digest } from '../../../shared/values/digest';
import { ASSUMPTIONS } from '../assumptions';
import type { Verdict } from '../finding';
import { fail, pass, unknown } from '../finding';
import { needed } from './readBack';
import type { Trial } from './trial';
import { MARK } from './trial';

const NEEDED_MINUTES = 120;
const TAG = '<none>';
/** It never comes due, and so reminds nobody. */
const FAR_DAY = '2099-12-31';

interface Sent {
	task: Task;
	response: ApiResponse;
}

function judgeMarkup({ content }: Task): Verdict {
	if (!content) return unknown('The API does not show the text. Look at the task yourself.');
	return content.includes(TAG)
		? fail('The API keeps the text as plain text.')
		: pass('The API reads the text as HTML, for which the nodes prepare it.');
}

/** @param earlier The tasks of earlier runs with the same key. */
function judgeMemory({ task, response }: Sent, earlier: Task[]): Verdict {
	const now = response.serverTime ?? Date.now();
	const minutesOld = ({ created_at }: Task): number =>
		Math.max(0, Math.floor((now - Date.parse(created_at ?? '')) / 60_000));
	const age = minutesOld(task);
	if (age >= NEEDED_MINUTES) return pass(`The API remembered a write for ${age} min.`);
	const isNew = earlier.every(({ id }) => id !== task.id);
	const forgottenIn = isNew ? Math.min(...earlier.map(minutesOld)) : Infinity;
	if (forgottenIn < NEEDED_MINUTES)
		return fail(`The API forgot a write within ${forgottenIn + 1} min.`);
	const seen =
		forgottenIn < Infinity ? `The API forgot a write within ${forgottenIn + 1} min. ` : '';
	return unknown(
		`${seen}Run the check again with this test patient in an hour, and in just over two.`,
	);
}

/** Every run sends the same task under the same key, so a later run shows how long keys last. */
export async function checkRepeats(trial: Trial): Promise<void> {
	const { api } = trial.setting;
	const patient_id = trial.patientId;
	const idempotencyKey = digest(MARK, api.account.clientKey, patient_id);
	const heading = `${MARK} (${idempotencyKey.slice(0, 6)}). There is nothing to do.`;
	const body = {
		patient_id,
		content: `${heading}\nSecond line ${TAG}`,
		due_date: FAR_DAY,
		is_remindable: false,
	};
	const send = async (): Promise<Sent> => {
		const request = { endpoint: API.tasks.create, body, idempotencyKey };
		const response = await trial.write(request, { leaves: 'task' });
		return { response, task: taskShape(response.body) ?? { id: '' } };
	};

	const request = { endpoint: API.tasks.list, query: { patient_id } };
	const tasks = await settle(async () => await readLists(api, [request], 1000));
	const earlier =
		tasks instanceof Failure ? [] : tasks.filter(({ content }) => content?.includes(heading));
	const first = await settle(send);
	await trial.check(ASSUMPTIONS.markup, () => judgeMarkup(needed(first).task));
	await trial.check(ASSUMPTIONS.lateRepeats, () => judgeMemory(needed(first), earlier));
	await trial.check(ASSUMPTIONS.repeats, async () => {
		const { id } = needed(first).task;
		if (!id) return unknown("The API's reply names no task. Count the test patient's tasks.");
		discardToken(api.account, await api.token());
		return (await send()).task.id === id
			? pass('A task that was sent again with a new token was stored once.')
			: fail('A task that was sent again with a new token was stored twice.');
	});
}
