import type { IDataObject } from 'n8n-workflow';

import { SEED } from '../../../sandbox/clinic';
import { DAY, HOUR, MINUTE, stamp } from '../../../sandbox/clinic/time';
import type { Random } from '../../support/random';
import type { Site } from './site';

const PATIENTS = 20_000;
const INVOICES = 50_000;
const LEADS = 2000;
/** With 300 visits a week, this many patients have one within the days that forms watch. */
const WATCHED_PER_WEEKLY_VISIT = 1250 / 300;

const byId = (value: string) => ({ __rl: true, mode: 'id', value });
const okafor = { filters: { clinicianId: byId(SEED.clinicians.okafor) } };
const rahman = { filters: { clinicianId: byId(SEED.clinicians.rahman) } };

/** A practice's 25 triggers. */
export const TRIGGERS: IDataObject[] = [
	{ event: 'bookingCreated' },
	{ event: 'bookingCreated', ...okafor },
	{ event: 'bookingCanceled' },
	{ event: 'bookingCanceled', filters: { excludedCancellationSources: ['api'] } },
	{ event: 'bookingRescheduled' },
	{ event: 'bookingRescheduled', ...rahman },
	{ event: 'bookingStatusChanged', statuses: ['did_not_attend'] },
	{ event: 'bookingStatusChanged', statuses: ['arrived'], ...okafor },
	{ event: 'bookingStartsSoon', hoursBefore: 24 },
	{ event: 'bookingStartsSoon', hoursBefore: 2 },
	{ event: 'bookingEnded' },
	{ event: 'recallOverdue' },
	{ event: 'formCompleted' },
	{ event: 'formCompleted', filters: { minimumScore: 10 } },
	{ event: 'formOverdue' },
	{ event: 'importBatchFinished' },
	{ event: 'patientCreated' },
	{ event: 'patientCreated', filters: { excludeCreatedByApi: true } },
	{ event: 'leadCreated' },
	{ event: 'leadStageChanged' },
	{ event: 'invoiceStatusChanged' },
	{ event: 'invoiceStatusChanged', statuses: ['overdue'] },
	{ event: 'paymentReceived' },
	{ event: 'testResultCreated' },
	{ event: 'testResultCreated', filters: { onlyAbnormal: true } },
];

/** Something that people do at the practice. It returns the id of the record that should fire. */
export interface Work {
	row: string;
	event: string;
	perHour: number;
	happen(): string;
}

/** Fills the practice with five years' records, and returns the work of its day. */
export function openPractice(
	{ act, practice }: Site,
	random: Random,
	visitsPerWeek: number,
	noteSent: (patientId: string) => void,
): Work[] {
	const { now } = practice;
	const overYears = <T>(count: number, add: (created_at: string, index: number) => T) =>
		Array.from({ length: count }, (_, index) =>
			add(stamp(now() - HOUR - ((count - index) / count) * 1825 * DAY), index),
		);
	const patients = overYears(PATIENTS, (created_at) => act.addPatient({ created_at }).id);
	const leads = overYears(LEADS, (created_at) => act.addLead({ created_at }).id);
	const invoices = overYears(INVOICES, (created_at, index) => {
		const [patient_id, isOpen] = [random.pick(patients), index >= INVOICES - 1000];
		const status = isOpen ? 'unpaid' : 'paid';
		const { id } = act.addInvoice({ created_at, patient_id, status, line_items: [] });
		if (!isOpen && index >= INVOICES - 2000)
			act.addPayment({ created_at, patient_id, invoice_id: id, amount: 0 });
		return id;
	});

	const watched = random.shuffle(patients).slice(0, visitsPerWeek * WATCHED_PER_WEEKLY_VISIT);
	const book = (days: number, patient_id: string, created_at = stamp(now())) =>
		act.addBooking({
			patient_id,
			created_at,
			start_time: stamp(now() + days * DAY),
			clinician_id: random.pick([SEED.clinicians.okafor, SEED.clinicians.rahman]),
		}).id;
	// The diary is full for a month either way, and thins out over the year.
	const monthAgo = stamp(now() - 31 * DAY);
	const perDay = visitsPerWeek / 7;
	const coming = Array.from({ length: perDay * 70 }, (_, index) => {
		const days = index < perDay * 60 ? index / perDay - 30 : random.int(31, 360);
		return { days, id: book(days, watched[index % watched.length], monthAgo) };
	}).filter(({ days }) => days > 1 && days < 350);
	const sentEarlier = watched
		.slice(0, watched.length / 10)
		.map((patient_id) => act.sendForm({ patient_id, created_at: stamp(now() - 2 * DAY) }).id);

	const each = <T>(items: T[]) => {
		const left = random.shuffle(items);
		return () => left.pop();
	};
	const [near, far] = [true, false].map((isNear) =>
		each(coming.filter(({ days }) => days < 30 === isNear)),
	);
	const visit = () => (random.chance(0.5) ? near() : far());
	const [lead, invoice, form] = [leads, invoices.slice(-1000), sentEarlier].map(each);
	const send = (patient_id: string) => act.sendForm({ patient_id }).id;
	const sendFromN8n = (patientId: string) => (noteSent(patientId), send(patientId));
	const table: Array<[row: string, event: string, perHour: number, happen: () => string]> = [
		['visits', 'bookingCreated', 8, () => book(random.int(1, 90), random.pick(patients))],
		['visits', 'bookingCanceled', 5, () => act.cancelBooking(visit().id).id],
		[
			'visits',
			'bookingRescheduled',
			5,
			() => act.rescheduleBooking(visit().id, now() + random.int(1, 90) * DAY + 1000).id,
		],
		['people', 'patientCreated', 5, () => act.addPatient().id],
		['people', 'leadCreated', 5, () => act.addLead().id],
		[
			'results',
			'paymentReceived',
			5,
			() => act.addPayment({ patient_id: random.pick(patients) }).id,
		],
		[
			'results',
			'testResultCreated',
			5,
			() => act.addTestResult({ patient_id: random.pick(patients) }).id,
		],
		['stages', 'leadStageChanged', 5, () => act.moveLead(lead(), SEED.stages.contacted).id],
		['invoices', 'invoiceStatusChanged', 10, () => act.setInvoiceStatus(invoice(), 'overdue').id],
		[
			'unreported',
			'invoiceCreated',
			6,
			() => act.addInvoice({ patient_id: random.pick(patients) }).id,
		],
		['forms', 'formCompleted', 5, () => act.completeForm(form()).id],
		// The hardest case: nothing points to this patient.
		['forms', 'formCompleted', 10, () => act.completeForm(send(random.pick(watched))).id],
		['ownForms', 'formCompleted', 5, () => sendFromN8n(random.pick(watched))],
	];
	return table.map(([row, event, perHour, happen]) => ({ row, event, perHour, happen }));
}

/** How long after n8n sent a form the patient completes it. */
export const FILLING_IN_MS = [2 * MINUTE, 55 * MINUTE] as const;
