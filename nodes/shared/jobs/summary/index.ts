import type { IDataObject } from 'n8n-workflow';

import { Failure } from '../../api/failure';
import { recordNames } from '../../lookup/recordNames';
import { API } from '../../model/api';
import type { Endpoint, PathIds } from '../../model/endpoint';
import { idNames } from '../../model/endpoint';
import { stringOf } from '../../model/json';
import { asSent } from '../../model/shape';
import type { Call } from '../call';
import { deedOf } from './deeds';
import { Wording } from './wording';

// What a dry run would have done, for a practice manager to read.

export interface UnsentWrite {
	endpoint: Endpoint;
	ids?: PathIds;
	/** Of one record, even where the endpoint takes many. */
	body?: IDataObject;
}

function sentences(...parts: Array<string | false | undefined>): string {
	return parts
		.flatMap((part) => (part ? (/[.!?…]$/.test(part) ? part : `${part}.`) : []))
		.join(' ');
}

/** A booking keeps its Notify Patient, so the request alone does not show who hears of it. */
function emailAbout(endpoint: Endpoint, body: IDataObject, stored: IDataObject): string | false {
	const isCancel = endpoint === API.bookings.cancel;
	const notifies = body.notify_patient ?? stored.notify_patient;
	if ((!isCancel && endpoint !== API.bookings.update) || notifies === false) return false;
	if (!notifies) return "The patient would be emailed if the booking's Notify Patient is on";
	const verb = isCancel || body.start_time ? 'would' : 'may';
	return `The patient ${verb} be emailed, because the booking's Notify Patient is on`;
}

/** Call it for every write before the first summary, so that their patients are read together. */
export function expectSummary({ api }: Call<object>, values: IDataObject): void {
	recordNames(api).expectPatient(values.patient_id);
}

export async function summaryOf(
	call: Call<object>,
	{ endpoint, ids = {}, body }: UnsentWrite,
): Promise<string> {
	const { noun, phrase, hasSubject } = deedOf(endpoint);
	const key = (hasSubject && idNames(endpoint).at(-1)) || '';
	const { [key]: id, ...owners } = ids;
	const stored = id ? await recordNames(call.api).record(key, id, ids) : undefined;
	if (id && recordNames(call.api).isMissing(key, id)) {
		throw new Failure(`There is no ${noun} with the ID ${id}`, 'Check the ID.', { status: 404 });
	}
	const wording = new Wording(call, { ...body, ...ids }, stored);

	const isUpdate = endpoint.method === 'PATCH';
	const before = isUpdate && stored ? asSent(stored) : undefined;
	const changes = await wording.details(body ?? {}, before);
	return sentences(
		id ? `Would ${phrase}: ${await wording.name(key, id)}` : `Would ${phrase}`,
		[...(await wording.details(owners)), ...changes].join('; '),
		before && changes.length === 0 && 'It already has these values',
		isUpdate && !before && 'Its present values could not be read',
		emailAbout(endpoint, body ?? {}, stored ? asSent(stored) : {}),
	);
}

/** For a write that has found its work done. `found` may say what was given in vain, in `not_stored`. */
export async function summaryOfExisting(call: Call<object>, found: IDataObject): Promise<string> {
	const { noun } = deedOf(call.operation.endpoint);
	const values = call.values as IDataObject;
	const wording = new Wording(call, values);
	const [key, id] = [`${noun.replaceAll(' ', '_')}_id`, stringOf(found.id)];
	if (found.already_canceled) {
		const booking = await wording.name(key, call.ids[key] ?? '');
		return sentences(`Would change nothing, because this ${noun} is already canceled: ${booking}`);
	}
	const name = id && (await recordNames(call.api).name(key, id, call.ids));
	const differing = [found.not_stored ?? []].flat().map((each) => wording.label(each as string));
	const holder = found.id === null ? 'an earlier item would create' : 'the practice already has';
	return sentences(
		`Would create nothing, because ${holder} this ${noun}${name ? `: ${name}` : ''}`,
		(await wording.details(name ? call.ids : values)).join('; '),
		differing.length > 0 &&
			`These details differ, and would not be stored: ${differing.join(', ')}`,
	);
}

/** For a delete that has found nothing to delete. */
export async function summaryOfAbsent(call: Call<object>): Promise<string> {
	const values = call.values as IDataObject;
	return sentences(
		`Would change nothing, because there is no such ${deedOf(call.operation.endpoint).noun}`,
		(await new Wording(call, values).details(values)).join('; '),
	);
}
