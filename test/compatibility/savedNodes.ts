import type { IDataObject, INodeTypeDescription } from 'n8n-workflow';
import { NodeHelpers } from 'n8n-workflow';

import type { Clinic } from '../../sandbox/clinic';
import { SEED } from '../../sandbox/clinic';
import { byId, step } from '../support/steps';
import type { Step } from '../support/workflows';
import type { StoredNode } from './stored';

interface SavedNode {
	/** What a user entered in the editor of that node version, if it could be entered there. */
	entered(version: number): Step | undefined;
	/** Part of today's write, and keys that it must not have. */
	sends?: IDataObject;
	omits?: string[];
	/** Part of today's first item. */
	outputs?: IDataObject;
}

const patientId = byId(SEED.patients.sian);
const bookingId = byId(SEED.bookings.farOff);

const letter = (operation: string, shares: boolean, notifies: boolean) =>
	step(`letter.${operation}`, {
		patientId,
		fileSource: 'url',
		fileUrl: 'https://files.example.com/discharge.pdf',
		additionalFields: {
			title: 'Discharge',
			automaticallyCreateResourcePermissionForPatient: shares,
			notifyPatientOfResourcePermission: notifies,
		},
	});

const sharing = (shares: boolean, notifies: boolean) => ({
	title: 'Discharge',
	automatically_create_resource_permission_for_patient: shares,
	notify_patient_of_resource_permission: notifies,
});

const everySoOften = (recurringIntervalInSeconds: number) =>
	step('availabilityPeriod.create', {
		additionalFields: {
			clinicianId: byId(SEED.clinicians.rahman),
			availabilityType: 'availability',
			recurrence: {
				rule: {
					recurringStartDate: '2040-07-01T00:00:00',
					recurringStartTime: '19:00',
					recurringEndTime: '21:00',
					recurringIntervalInSeconds,
				},
			},
		},
	});

/** Nodes whose form or behaviour differs between releases. */
export const SAVED_NODES: Record<string, SavedNode> = {
	'a letter that is shared and notified': {
		entered: () => letter('create', true, true),
		sends: sharing(true, true),
	},
	'a letter that is shared and not notified': {
		entered: () => letter('create', true, false),
		sends: sharing(true, false),
	},
	'many letters that are shared and notified': {
		entered: () => letter('createMany', true, true),
		sends: { items: [sharing(true, true)] },
	},
	'an Interval of two weeks': {
		entered: () => everySoOften(1_209_600),
		sends: { recurring_interval_in_seconds: 1_209_600 },
	},
	'an Interval that is not in the list': {
		entered: (version) => (version === 1 ? everySoOften(864_000) : undefined),
		sends: { recurring_interval_in_seconds: 864_000 },
	},
	'leave that ends on a picked day': {
		entered: () =>
			step('availabilityPeriod.create', {
				additionalFields: {
					clinicianId: byId(SEED.clinicians.rahman),
					availabilityType: 'unavailability',
					startTime: '2040-01-09T00:00:00',
					endTime: '2040-01-13T00:00:00',
				},
			}),
		sends: { start_time: '2040-01-09T00:00:00Z', end_time: '2040-01-13T23:59:59Z' },
	},
	'a new booking': {
		entered: () =>
			step('booking.create', {
				patientId,
				serviceId: byId(SEED.services.consultation),
				serviceVariantId: byId(SEED.variants.consultation),
				startTime: '2040-07-02T10:00:00',
				notifyPatient: true,
			}),
		sends: {
			clinician_id: SEED.clinicians.okafor,
			start_time: '2040-07-02T09:00:00Z',
			end_time: '2040-07-02T09:30:00Z',
			notify_patient: true,
		},
	},
	'an update with Notify Patient on': {
		entered: (version) =>
			step('booking.update', {
				bookingId,
				...(version === 1 && { notifyPatient: true }),
				updateFields: { status: 'confirmed', ...(version > 1 && { notifyPatient: true }) },
			}),
		sends: { status: 'confirmed', notify_patient: true },
	},
	'an update with Notify Patient left alone': {
		entered: () => step('booking.update', { bookingId, updateFields: { status: 'confirmed' } }),
		sends: { status: 'confirmed' },
		omits: ['notify_patient'],
	},
	'recalls with From and To filled in': {
		entered: () =>
			step('booking.getAll', {
				startTimeFrom: '2040-07-01T00:00:00',
				startTimeTo: '2040-07-02T00:00:00',
				filters: { status: 'overdue_for_recall' },
			}),
		outputs: { id: SEED.bookings.overdueRecall },
	},
	'a report with no options': {
		entered: () => step('report.create'),
		outputs: { status: 'succeeded' },
	},
	'a patient with Simplify off': {
		entered: () => step('patient.get', { patientId, simplify: false }),
		outputs: { object: 'patient' },
	},
	'a tool that gives the whole record': {
		entered: (version) => ({
			...step('patient.get', {
				patientId,
				...(version === 1 ? { simplify: false } : { output: 'raw' }),
			}),
			node: 'practicePatientsTool',
		}),
		outputs: { object: 'patient' },
	},
};

/** What the editor keeps of a node: the values that its form has a place for, less the defaults. */
export function keptBy(
	description: INodeTypeDescription,
	{ parameters, version }: StoredNode,
	{ withDefaults = false } = {},
) {
	return NodeHelpers.getNodeParameters(
		description.properties,
		parameters,
		withDefaults,
		false,
		{ typeVersion: version },
		description,
	);
}

export function expectTodaysBehaviour(name: string, clinic: Clinic, [first]: IDataObject[]) {
	const { sends = {}, omits = [], outputs = {} } = SAVED_NODES[name];
	const write = clinic.requests.findLast(
		({ method, path }) => method !== 'GET' && path.startsWith('/v1/'),
	);
	const body = (write?.body ?? {}) as IDataObject;

	expect(body).toMatchObject(sends);
	expect(omits.filter((key) => key in body)).toEqual([]);
	expect(first).toMatchObject(outputs);
}
