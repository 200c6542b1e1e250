import { createHash } from 'node:crypto';

/** A version 4 UUID that is the same on every start. */
export function fixedId(name: string): string {
	const hex = createHash('sha256').update(name).digest('hex');
	return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
}

const named = <Name extends string>(
	kind: string,
	...names: Name[]
): { kind: string; names: Name[] } => ({ kind, names });

/** Ids are made from these names, and example workflows hold the ids, so no name may change. */
const NAMES = {
	organizations: named('organization', 'practice', 'riversideGp', 'parkGp', 'laboratory'),
	locations: named('location', 'marylebone', 'richmond'),
	clinicians: named('clinician', 'okafor', 'lindqvist', 'rahman'),
	staffMembers: named('staff', 'reception', 'manager', 'nurse'),
	services: named('service', 'consultation', 'followUp', 'physiotherapy', 'vaccination'),
	variants: named(
		'variant',
		'consultation',
		'videoConsultation',
		'skinConsultation',
		'followUp',
		'skinFollowUp',
		'physiotherapy',
		'vaccination',
	),
	availabilityPeriods: named('period', 'leave'),
	forms: named('form', 'intake', 'scored'),
	pipelines: named('pipeline', 'inquiries', 'referrals'),
	stages: named(
		'stage',
		'new',
		'contacted',
		'converted',
		'lost',
		'referred',
		'accepted',
		'declined',
	),
	insuranceCompanies: named('insurer', 'albion', 'meridian'),
	alternativePayors: named('alternative payor', 'solicitors', 'embassy'),
	lists: named('list', 'waiting', 'fluClinic'),
	patients: named(
		'patient',
		...(['sian', 'johnSmith', 'johnSmithJunior', 'amara', 'priya', 'tomasz'] as const),
		...(['margaret', 'yusuf', 'chloe', 'wei', 'oliver', 'fatima'] as const),
	),
	connections: named('connection', 'sian', 'sianGp', 'lockedGp'),
	payors: named('payor', 'sianInsurer'),
	bookings: named(
		'booking',
		...(['past', 'missed', 'next', 'coming', 'remote', 'physiotherapy'] as const),
		...(['canceled', 'farOff', 'recall', 'overdueRecall'] as const),
	),
	formResponses: named('response', 'awaiting', 'partial', 'overdue', 'completed', 'scored'),
	invoices: named('invoice', 'paid', 'unpaid', 'overdue'),
	payments: named('payment', 'card'),
	leads: named('lead', 'website', 'contacted', 'referral'),
	listMembers: named('member', 'yusuf', 'chloe', 'wei'),
	letters: named('letter', 'clinic'),
	notes: named('note', 'staff', 'api'),
	testResults: named('result', 'normal', 'abnormal'),
	importBatches: named('batch', 'finished'),
	files: named('file', 'bookings'),
};

export type SeedIds = {
	[Group in keyof typeof NAMES]: Record<(typeof NAMES)[Group]['names'][number], string>;
};

export function seedIds(salt: string): SeedIds {
	const groups = Object.entries(NAMES).map(([group, { kind, names }]) => [
		group,
		Object.fromEntries(names.map((name) => [name, fixedId(`${salt}${kind}/${name}`)])),
	]);
	return Object.fromEntries(groups) as SeedIds;
}

/** The ids of the seeded records in a clinic with no `idSalt`. */
export const SEED = seedIds('');
