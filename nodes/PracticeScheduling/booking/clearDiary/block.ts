import type { IDataObject } from 'n8n-workflow';

import { Failure } from '../../../shared/api/failure';
import type { Outcome, Output } from '../../../shared/jobs/call';
import type { WriteParts } from '../../../shared/jobs/once/parts';
import { writeOne } from '../../../shared/jobs/oneWrite';
import { callForPart } from '../../../shared/jobs/severalWrites';
import { API } from '../../../shared/model/api';
import { cover } from '../../../shared/verdicts/diary';
import { SLACK_MS } from '../../availabilityPeriod/alreadyShown';
import { agendaEntries } from '../../guard/entries';
import { diaryLocks } from '../../guard/lock';
import { rehearsalOf } from '../../guard/rehearsal';
import { fromTo } from '../../guard/wording';
import { diaryDuring, restOfAbsence } from './absence';
import type { Clearing } from './fields';
import { absenceOf } from './fields';

export interface Block {
	/** Of the period that this item made. Nothing else can tell it, since periods cannot be listed. */
	id: IDataObject[string];
	/** What was done, or in a dry run would be. */
	sentence: string;
}

/** Any leave will do, so a day within a recorded holiday adds no second period. */
async function isBlocked(call: Clearing): Promise<boolean> {
	const { clinician_id } = call.values;
	const rest = restOfAbsence(call);
	const diary = await diaryDuring(call, clinician_id, rest);
	const leave = [...diary.during(clinician_id, rest)].filter(({ kind }) => kind === 'leave');
	return cover(
		leave.map(({ start, end }) => ({ start, end: end + SLACK_MS })),
		rest,
	);
}

export async function blockDiary(call: Clearing, parts: WriteParts): Promise<Block> {
	const { clinician_id, from: start_time, to: end_time, block_diary } = call.values;
	if (!block_diary) return { id: null, sentence: 'The diary is left open for bookings.' };

	const endpoint = API.availabilityPeriods.create;
	const type = 'unavailability';
	const period = callForPart(call, parts, {
		name: 'block',
		operation: { endpoint, fields: [] },
		values: { clinician_id, availability_type: type, start_time, end_time },
	});
	const outcome = (await writeOne(period, {
		endpoint,
		locks: () => diaryLocks({ clinician_id }),
		lastCheck: async (): Promise<Output | undefined> =>
			(await isBlocked(call)) ? { json: { was_created: false } } : undefined,
	})) as Outcome;
	if (outcome instanceof Failure) {
		throw outcome.with({
			message: `The diary could not be blocked, so no visit was changed: ${outcome.message}`,
			description: `${outcome.description} To go on without blocking it, switch off 'Block Diary'.`,
		});
	}
	for (const leave of agendaEntries({ type, start_time, end_time }, clinician_id))
		rehearsalOf(call)?.put(leave);

	const { id = null, was_created, dry_run } = outcome.json;
	const deed =
		was_created === false
			? 'The diary is already blocked'
			: dry_run
				? 'Would block the diary'
				: 'The diary is now blocked';
	return { id, sentence: `${deed} ${fromTo(absenceOf(call.values))}.` };
}
