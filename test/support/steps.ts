import type { IDataObject } from 'n8n-workflow';

/** For credentials of tests that are not about pacing. */
export const UNPACED = {
	requestsPerMinute: 1e6,
	writesPerMinute: 1e6,
	patientCreatesPerMinute: 1e6,
};

const NODE_OF_RESOURCE: Record<string, string[]> = {
	practicePatients: ['patient', 'connection', 'list', 'listMember'],
	practiceScheduling: ['booking', 'availabilityPeriod', 'slot', 'agenda'],
	practiceForms: ['form', 'formResponse'],
	practiceRecords: ['letter', 'testResult', 'note', 'transmission'],
	practiceLeads: ['lead', 'pipeline'],
	practiceBilling: ['invoice', 'payment', 'payor', 'alternativePayor', 'insuranceCompany'],
	practiceTasks: ['task'],
	practiceFiles: ['report', 'file', 'importBatch'],
	practiceDirectory: [
		'clinician',
		'staffMember',
		'service',
		'location',
		'organization',
		'token',
		'setup',
	],
};

/** A node's settings for an operation named like `booking.create`. */
export function step(name: string, parameters: IDataObject = {}) {
	const [resource, operation] = name.split('.');
	const node = Object.keys(NODE_OF_RESOURCE).find((key) =>
		NODE_OF_RESOURCE[key].includes(resource),
	);
	if (!node) throw new Error(`Unknown resource in ${name}`);
	return { node, parameters: { resource, operation, ...parameters } };
}

/** A resource locator in its By ID mode. */
export function byId(value: unknown) {
	return { __rl: true, mode: 'id', value } as IDataObject;
}

/** A resource locator in its By Name mode. */
export function byName(value: unknown) {
	return { ...byId(value), mode: 'name' };
}

export function rowsOf(
	count: number,
	row: (index: number) => IDataObject = (index) => ({ index }),
) {
	return Array.from({ length: count }, (_, index) => row(index));
}

/** The simplest write: a task whose content names its input row. */
export function taskStep(parameters: IDataObject = {}) {
	return step('task.create', {
		content: '=Task {{ $json.index }}',
		dueDate: '2027-07-01',
		...parameters,
	});
}
