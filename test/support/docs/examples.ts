import type { IDataObject } from 'n8n-workflow';

import { SEED } from '../../../sandbox/clinic';
import { DAY, stamp } from '../../../sandbox/clinic/time';
import { byId } from '../steps';
import { anchorOf, readPage } from './pages';

const patientId = byId(SEED.patients.sian);
const clinicianId = byId(SEED.clinicians.okafor);
const inDays = (days: number) => stamp(Date.now() + days * DAY).slice(0, 10);
const fortnight = { startDate: inDays(1), endDate: inDays(14) };

/** Each kind of record, an operation that outputs one, and the events that are about one. */
export const RECORDS: Array<
	[kind: string, operation: string, parameters?: IDataObject, events?: RegExp]
> = [
	['Patient', 'patient.get', { patientId }, /^patient/],
	['Connection', 'connection.getAll', { patientId }],
	['List', 'list.getAll'],
	['List member', 'listMember.getAll', { listId: byId(SEED.lists.waiting) }, /^listMember/],
	['Booking', 'booking.get', { bookingId: byId(SEED.bookings.next) }, /^(booking|recall)/],
	['Slot', 'slot.find', { serviceId: byId(SEED.services.consultation) }],
	['Agenda item', 'agenda.getAll', { clinicianId, ...fortnight }],
	[
		'Availability period',
		'availabilityPeriod.update',
		{
			availabilityPeriodId: SEED.availabilityPeriods.leave,
			updateFields: { notes: 'Annual leave' },
		},
	],
	['Form', 'form.getAll'],
	['Form response', 'formResponse.getAll', { patientId }, /^form/],
	['Test result', 'testResult.getAll', {}, /^testResult/],
	['Letter', 'letter.getAll', {}, /^letter/],
	['Note', 'note.getAll', {}, /^note/],
	['Transmission', 'transmission.getAll'],
	['Lead', 'lead.getAll', {}, /^lead/],
	['Pipeline', 'pipeline.getAll'],
	['Invoice', 'invoice.getAll', {}, /^invoice/],
	['Payment', 'payment.getAll', {}, /^payment/],
	['Payor', 'payor.get', { patientId, payorId: byId(SEED.payors.sianInsurer) }],
	['Insurance company', 'insuranceCompany.getAll'],
	['Alternative payor', 'alternativePayor.getAll'],
	['Figures', 'report.figures', { from: inDays(-30), to: inDays(0) }],
	['Report file', 'file.getAll'],
	['Task', 'task.getAll', {}, /^task/],
	['Clinician', 'clinician.getAll'],
	['Staff member', 'staffMember.getAll'],
	['Service', 'service.getAll'],
	['Location', 'location.getAll'],
	['Organization', 'organization.get'],
	['Token', 'token.get'],
];

export interface Example {
	heading: string;
	lead: string;
	json: IDataObject;
}

/** An event shows what it adds to its record, or its whole item where it holds no such record. */
export function eventExample(label: string, event: string, item: IDataObject, records: Example[]) {
	const [kind] = RECORDS.find(([, , , events]) => events?.test(event)) ?? [];
	const record = records.find(({ heading }) => heading === kind)?.json;
	if (!record || Object.keys(record).some((key) => !(key in item))) {
		return { heading: label, lead: 'The whole item:', json: item };
	}
	return {
		heading: label,
		lead: `The [${kind.toLowerCase()}](records.md#${anchorOf(kind)}), with:`,
		json: Object.fromEntries(Object.entries(item).filter(([key]) => !(key in record))),
	};
}

function shortened(_: string, value: unknown) {
	if (Array.isArray(value)) return value.slice(0, 1);
	return String(value).startsWith('http://127.0.0.1') ? 'https://example.com/…' : value;
}

/** Ids and times differ from run to run, so a printed example stays while it has the right keys. */
export function exampleSections(page: string, examples: Example[]) {
	const sections = readPage(page).matchAll(/^## (.+)\n\n.+\n\n```json\n([^]*?)\n```/gm);
	const printed = new Map([...sections].map(([, heading, json]) => [heading, json]));
	const keysOf = (json = '{}') => Object.keys(JSON.parse(json)).sort().join();

	return examples
		.map(({ heading, lead, json }) => {
			const [old, fresh] = [printed.get(heading), JSON.stringify(json, shortened, 2)];
			const shown = keysOf(old) === keysOf(fresh) ? old : fresh;
			return `## ${heading}\n\n${lead}\n\n\`\`\`json\n${shown}\n\`\`\`\n`;
		})
		.join('\n');
}
