import { createHash } from 'node:crypto';

/** A version 4 UUID that is the same on every start. */
export function fixedId(name: string): string {
	const hex = createHash('sha256').update(name).digest('hex');
	return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
}

const ids = <Name extends string>(kind: string, ...names: Name[]): Record<Name, string> =>
	Object.fromEntries(names.map((name) => [name, fixedId(`${kind}/${name}`)])) as Record<
		Name,
		string
	>;

/** The ids of the seeded records. Example workflows hold them, so a name must keep its id. */
export const SEED = {
	organizations: ids('organization', 'practice', 'riversideGp', 'parkGp', 'laboratory'),
	locations: ids('location', 'marylebone', 'richmond'),
	clinicians: ids('clinician', 'okafor', 'lindqvist', 'rahman'),
	staffMembers: ids('staff', 'reception', 'manager', 'nurse'),
	services: ids('service', 'consultation', 'followUp', 'physiotherapy'),
	variants: ids(
		'variant',
		'consultation',
		'videoConsultation',
		'skinConsultation',
		'followUp',
		'skinFollowUp',
		'physiotherapy',
	),
	availabilityPeriods: ids('period', 'leave'),
	forms: ids('form', 'intake', 'scored'),
	pipelines: ids('pipeline', 'inquiries', 'referrals'),
	stages: ids('stage', 'new', 'contacted', 'converted', 'lost', 'referred', 'accepted', 'declined'),
	insuranceCompanies: ids('insurer', 'albion', 'meridian'),
	alternativePayors: ids('alternative payor', 'solicitors', 'embassy'),
	lists: ids('list', 'waiting', 'fluClinic'),
	patients: ids(
		'patient',
		...(['sian', 'johnSmith', 'johnSmithJunior', 'amara', 'priya', 'tomasz'] as const),
		...(['margaret', 'yusuf', 'chloe', 'wei', 'oliver', 'fatima'] as const),
	),
	connections: ids('connection', 'sian', 'sianGp', 'lockedGp'),
	payors: ids('payor', 'sianInsurer'),
	bookings: ids(
		'booking',
		...(['past', 'missed', 'next', 'coming', 'remote', 'physiotherapy'] as const),
		...(['canceled', 'farOff', 'recall', 'overdueRecall'] as const),
	),
	formResponses: ids('response', 'awaiting', 'partial', 'overdue', 'completed', 'scored'),
	invoices: ids('invoice', 'paid', 'unpaid', 'overdue'),
	payments: ids('payment', 'card'),
	leads: ids('lead', 'website', 'contacted', 'referral'),
	listMembers: ids('member', 'yusuf', 'chloe', 'wei'),
	letters: ids('letter', 'clinic'),
	notes: ids('note', 'staff', 'api'),
	testResults: ids('result', 'normal', 'abnormal'),
	importBatches: ids('batch', 'finished'),
	files: ids('file', 'bookings'),
};
