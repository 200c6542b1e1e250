import { operation } from '../../shared/actions/operation';
import type { ApiClient } from '../../shared/api/client';
import { Failure } from '../../shared/api/failure';
import { readLists } from '../../shared/api/pages';
import { DAY_MS, startWindows } from '../../shared/api/windows';
import { simplify } from '../../shared/fields/common';
import { fields, required } from '../../shared/fields/field';
import { patientId } from '../../shared/fields/locators';
import { present } from '../../shared/jobs/call';
import { API } from '../../shared/model/api';
import type { Booking } from '../../shared/model/records/scheduling';
import { isVisit } from '../../shared/model/visits';
import { parseKnownChoice } from '../../shared/values/choices';
import { timestamp } from '../../shared/values/dates';
import { epochMs } from '../diary';
import { belongsTo } from './expectedPatient';
import { simplifyBooking } from './simplify';

const YEAR_MS = 366 * DAY_MS;

const findFields = fields(
	required(patientId),
	{
		displayName: 'Which Visit',
		name: 'which',
		type: 'options',
		options: [
			{
				name: 'Next',
				value: 'next',
				description: 'The first that is still to start, within a year',
			},
			{ name: 'Last', value: 'last', description: 'The latest that has started, within a year' },
		],
		default: 'next',
		description: 'Canceled visits, missed visits and recalls never count',
		wire: { local: true, blankIsDefault: true, parse: parseWhich },
	},
	{
		displayName: 'Fail Unless Found',
		name: 'failUnlessFound',
		type: 'boolean',
		default: false,
		description: 'Whether to treat a patient with no such visit as an error',
		wire: { local: true },
	},
	simplify,
);

function parseWhich(value: unknown): string {
	return parseKnownChoice(value, [
		{ name: 'Next', value: 'next' },
		{ name: 'Last', value: 'last' },
	]);
}

/** Reads outwards from this moment, and stops at the first window that holds a visit. */
async function nearestVisit(
	api: ApiClient,
	patient_id: string,
	direction: 1 | -1,
): Promise<Booking | undefined> {
	const { list } = API.bookings;
	const now = Date.now();
	const distance = ({ start_time }: Booking): number => (epochMs(start_time) - now) * direction;
	const first = direction > 0 ? now : now - YEAR_MS;
	const windows = startWindows(
		timestamp(first),
		timestamp(first + YEAR_MS),
		list.windowDaysForPatient,
	);

	for (const window of direction > 0 ? windows : windows.reverse()) {
		const query = { patient_id, ...window };
		const [nearest] = (await readLists(api, [{ endpoint: list, query }]))
			.filter((each) => isVisit(each) && each.status !== 'did_not_attend')
			.filter((each) => belongsTo(each, patient_id) && distance(each) >= 0)
			.sort((a, b) => distance(a) - distance(b));
		if (nearest) return nearest;
	}
	return undefined;
}

export const findVisit = operation({
	endpoint: API.bookings.list,
	fields: findFields,
	simplify: simplifyBooking,
	async run(call) {
		const { which, failUnlessFound } = call.settings;
		const visit = await nearestVisit(call.api, call.values.patient_id, which === 'next' ? 1 : -1);
		if (visit) return [{ json: { match: 'found', ...present(call, visit).json } }];
		if (!failUnlessFound) return [{ json: { match: 'none' } }];
		throw new Failure(
			`The patient has no visit in the ${which} year`,
			"To carry on without one, switch off 'Fail Unless Found'.",
		);
	},
});
