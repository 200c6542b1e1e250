import { DateTime } from 'luxon';
import type { IDataObject } from 'n8n-workflow';

import { Failure, settle } from '../../../shared/api/failure';
import { readLists } from '../../../shared/api/pages';
import { pause } from '../../../shared/api/waiting';
import { API } from '../../../shared/model/api';
import type { Booking } from '../../../shared/model/records/scheduling';
import { CLINIC_ZONE, timestamp } from '../../../shared/values/dates';
import { ASSUMPTIONS } from '../assumptions';
import type { Verdict } from '../finding';
import { fail, isRefusal, listOf, pass, TOO_FEW, unknown } from '../finding';
import type { Offer } from '../reads/samples';
import { idsOf } from '../reads/samples';
import { needed, readBack } from './readBack';
import type { Trial } from './trial';
import { MARK } from './trial';

/** Beyond the year that triggers watch, so that no waiting list is offered the canceled time. */
const DAYS_AHEAD = 400;
const VISIT_MS = 15 * 60_000;
/** Timestamps count in seconds, and an email takes a moment to be listed. */
const MOMENT_MS = 2000;

const { changes, clashes, diary, quietVisits, recalls, variants } = ASSUMPTIONS;

/** The test patient's visits, in the small hours of one far day. */
class Visits {
	/** Just after midnight, when in summer the UTC date is still the day before. */
	readonly night = DateTime.now()
		.setZone(CLINIC_ZONE)
		.plus({ days: DAYS_AHEAD })
		.startOf('day')
		.plus({ minutes: 15 });
	private readonly open = new Set<string>();

	constructor(
		readonly trial: Trial,
		readonly offer: Offer,
	) {}

	at(turn: number): { start_time: string; end_time: string } {
		const start = this.night.toMillis() + turn * 4 * VISIT_MS;
		return { start_time: timestamp(start), end_time: timestamp(start + VISIT_MS) };
	}

	async book(fields: IDataObject): Promise<Booking> {
		const { trial } = this;
		trial.needToUndo(API.bookings.cancel);
		const body = { patient_id: trial.patientId, notify_patient: false, ...fields };
		const reply = await trial.write({ endpoint: API.bookings.create, body }, { leaves: 'booking' });
		this.open.add(reply.body.id);
		return reply.body;
	}

	async change(booking_id: string, body: IDataObject): Promise<Booking> {
		return (await this.trial.write({ endpoint: API.bookings.update, ids: { booking_id }, body }))
			.body;
	}

	async cancel(booking_id: string): Promise<Booking | undefined> {
		this.open.delete(booking_id);
		const body = { cancellation_reason: 'booked_in_error', cancellation_information: MARK };
		const request = { endpoint: API.bookings.cancel, ids: { booking_id }, body };
		return await this.trial.undo(request, "cancel the test patient's bookings");
	}

	async cancelAll(): Promise<void> {
		for (const id of this.open) await this.cancel(id);
	}

	async listed(query: IDataObject): Promise<string[]> {
		const request = {
			endpoint: API.bookings.list,
			query: { patient_id: this.trial.patientId, ...query },
		};
		return idsOf(await readLists(this.trial.setting.api, [request]));
	}

	get range(): IDataObject {
		return { start_time_from: this.at(-1).start_time, start_time_to: this.at(6).start_time };
	}
}

async function judgeDiary(visits: Visits, { id }: Booking): Promise<Verdict> {
	const day = visits.night.toISODate();
	const query = { 'clinician_ids[]': visits.offer.clinician_id, start_date: day, end_date: day };
	const agenda = await readLists(visits.trial.setting.api, [{ endpoint: API.agenda.list, query }]);
	if (!agenda.some(({ booking }) => booking?.id === id))
		return fail('A new visit was not in the agenda of its day.');
	return (await visits.listed(visits.range)).includes(id)
		? pass('A new visit was in the agenda and in the list of bookings at once.')
		: fail("A new visit was not among the patient's bookings.");
}

async function judgeClash(visits: Visits): Promise<Verdict> {
	const second = await settle(async () => await visits.book({ ...visits.offer, ...visits.at(0) }));
	if (isRefusal(second) || (second instanceof Failure && second.status === 409))
		return fail('The API refused a second visit at the same time.');
	await visits.cancel(needed(second).id);
	return pass(
		'The API accepts a clash and a closed diary, so the diary checks are what stop them.',
	);
}

async function judgeChanges(visits: Visits, made: Booking): Promise<Verdict> {
	await pause(MOMENT_MS);
	const moved = await visits.change(made.id, visits.at(1));
	if (Date.parse(moved.start_time ?? '') !== Date.parse(visits.at(1).start_time))
		return fail('A visit did not move.');
	const updated_since = timestamp((Date.parse(made.updated_at ?? '') || Date.now()) + 1000);
	if (!(await visits.listed({ ...visits.range, updated_since })).includes(made.id))
		return fail('A moved visit was not listed as updated.');
	const canceled = await visits.cancel(made.id);
	if (!canceled) return unknown('The visit could not be canceled. Run the check again later.');
	return canceled.canceled_at
		? pass('A moved visit was listed as updated, and its cancellation has a time.')
		: fail('A canceled visit has no time of cancellation.');
}

async function judgeVariant(visits: Visits): Promise<Verdict> {
	const { service_id, service_variant_id } = visits.offer;
	const { start_time } = visits.at(2);
	const bare = await settle(
		async () => await visits.book({ service_id, service_variant_id, start_time }),
	);
	if (isRefusal(bare)) return pass('The API wants every detail of a visit, which the nodes send.');
	const { id, clinician, location, end_time } = needed(bare);
	await visits.cancel(id);
	const filled = Object.entries({ clinician, location, end: end_time }).filter(
		([, value]) => value,
	);
	const what = filled.length > 0 ? `the ${listOf(filled.map(([name]) => name))}` : 'nothing';
	return pass(`The API fills in ${what}. The nodes send every detail anyway.`);
}

async function judgeRecall(visits: Visits): Promise<Verdict> {
	const status = 'awaiting_recall';
	const { service_id } = visits.offer;
	const sent = { service_id, status, recall_due_date: visits.night.toISODate() };
	let id = '';
	const verdict = await readBack(sent, async () => {
		const recall = await visits.book(sent);
		id = recall.id;
		return recall;
	});
	if (verdict.result !== 'pass') return verdict;
	const listed = await settle(async () => await visits.listed({ status }));
	if (isRefusal(listed)) return fail('The API refused to list recalls with no date range.');
	return needed(listed).includes(id)
		? pass('A recall was made and listed.')
		: fail('A new recall was not listed.');
}

/** Silence proves nothing unless a visit that asks for emails is seen to get one. */
async function judgeQuiet(visits: Visits, before: number): Promise<Verdict> {
	const count = async (): Promise<number> => {
		await pause(MOMENT_MS);
		return needed(await visits.trial.messages()) - before;
	};
	if ((await count()) > 0) return fail('The test patient got a message about a quiet booking.');
	await visits.book({ ...visits.offer, ...visits.at(3), notify_patient: true });
	return (await count()) === 1
		? pass('Quiet bookings were made, moved and canceled with no message, and another sent one.')
		: unknown(
				"The API's list of messages does not settle it. The test patient's inbox should have only the booking at 03:15 and its cancellation.",
			);
}

async function checkWith(visits: Visits): Promise<void> {
	const { trial, offer } = visits;
	const before = await trial.messages();
	const sent = {
		...offer,
		...visits.at(0),
		status: 'unconfirmed',
		notify_patient: false,
		information_for_patient: MARK,
		information_for_staff_members: MARK,
	};
	const made = await settle(async () => await visits.book(sent));
	const isClosed =
		made instanceof Failure &&
		isRefusal(made) &&
		!made.problems?.some(({ param = '' }) => param in sent && !param.endsWith('_time'));
	const noVisit = unknown('The API took no visit at night, so try this with a visit of your own.');
	const withVisit = (judge: (visit: Booking) => Promise<Verdict>) => async (): Promise<Verdict> =>
		isClosed ? noVisit : await judge(needed(made));

	await trial.checkWritten('bookings', API.bookings.create, async () =>
		isClosed ? noVisit : await readBack(sent, async () => await Promise.resolve(needed(made))),
	);
	await trial.check(
		diary,
		withVisit(async (visit) => await judgeDiary(visits, visit)),
	);
	await trial.check(
		clashes,
		isClosed
			? () => fail('The API refused a visit at night.')
			: withVisit(async () => await judgeClash(visits)),
	);
	await trial.check(
		changes,
		withVisit(async (visit) => await judgeChanges(visits, visit)),
	);
	const wasMoved = trial.findings.at(-1)?.result !== 'unknown';
	await trial.check(
		variants,
		withVisit(async () => await judgeVariant(visits)),
	);
	await trial.check(recalls, async () => await judgeRecall(visits));
	await visits.cancelAll();
	await trial.check(
		quietVisits,
		withVisit(async () => {
			const verdict = await judgeQuiet(visits, needed(before));
			return verdict.result === 'pass' && !wasMoved
				? unknown("No visit could be moved. See the item 'Changed bookings'.")
				: verdict;
		}),
	);
}

export async function checkVisits(trial: Trial, offer?: Offer): Promise<void> {
	if (!offer) {
		const noService = unknown(`No service with a clinician could be read. ${TOO_FEW.found}`);
		for (const check of [diary, clashes, changes, variants, recalls, quietVisits])
			await trial.check(check, () => noService);
		return;
	}
	const visits = new Visits(trial, offer);
	try {
		await checkWith(visits);
	} finally {
		await visits.cancelAll();
	}
}
