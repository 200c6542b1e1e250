import { MAX_RECORDS } from '../../shared/actions/get';
import type { ApiClient } from '../../shared/api/client';
import { Failure } from '../../shared/api/failure';
import { perRun } from '../../shared/api/perRun';
import { inTurns } from '../../shared/api/turns';
import { simplify } from '../../shared/fields/common';
import { fields } from '../../shared/fields/field';
import type { SettingsOf } from '../../shared/fields/valueTypes';
import type { CallOf, Output } from '../../shared/jobs/call';
import { present } from '../../shared/jobs/call';
import { listOnce } from '../../shared/lookup/listing';
import { API } from '../../shared/model/api';
import type { Patient } from '../../shared/model/records/people';
import { parseDate, parseRangeStart, timestamp } from '../../shared/values/dates';
import { checkFewEnoughForTool } from '../toolLimit';
import { isBirthday } from './birthdays';
import { History, startOfHistory, YEARS_BACK } from './history';
import type { Person } from './people';
import { peopleOf } from './people';

const [lastSeenBefore, birthdayOn] = fields(
	{
		displayName: 'Last Seen Before',
		name: 'lastSeenBefore',
		type: 'dateTime',
		default: '',
		description:
			'Only patients whose latest visit was before this day. A missed or canceled visit does not count, and someone who was never seen is left out.',
		wire: { local: true, parse: parseDate },
	},
	{
		displayName: 'Birthday On',
		name: 'birthdayOn',
		type: 'dateTime',
		default: '',
		description:
			'Only patients whose birthday is on this day. In a year with no 29 February, that birthday is on the 28th.',
		wire: { local: true, parse: parseDate },
	},
);

export const selectFields = fields(
	{
		displayName:
			'A patient must meet all that you fill in. The node reads every patient, and the diary from 5 years back to 2 ahead, which takes about 9 minutes at 300 visits a week.',
		name: 'selectNotice',
		type: 'notice',
		default: '',
	},
	lastSeenBefore,
	{
		displayName: 'Has No Future Visit',
		name: 'hasNoFutureVisit',
		type: 'boolean',
		default: false,
		description: 'Whether to leave out patients who have a visit booked. A recall is no visit.',
		wire: { local: true, neverBlank: true },
	},
	birthdayOn,
	{
		displayName: 'Include Opted Out',
		name: 'includeOptedOut',
		type: 'boolean',
		default: false,
		description:
			'Whether to list patients who have opted out of texts too. Those who have died are always left out.',
		wire: { local: true, blankIsDefault: true },
	},
	simplify,
);

type SelectCall = CallOf<typeof selectFields>;
type Settings = SettingsOf<typeof selectFields>;

function startOf(day: string): number {
	return Date.parse(parseRangeStart(day));
}

export function checkWithinReach(_: object, { lastSeenBefore: day }: Settings): void {
	if (!day || startOf(day) > startOfHistory()) return;
	throw new Failure(
		`'Last Seen Before' is ${YEARS_BACK} years ago or more, and the diary is not read further back`,
		'Give a later day.',
	);
}

function checkNoDayIsLost({ context, settings }: SelectCall): void {
	const { parameters } = context.getNode();
	const lost = [lastSeenBefore, birthdayOn].find(({ name }) => parameters[name] && !settings[name]);
	if (!lost) return;
	throw new Failure(
		`'${lost.displayName}' is empty, and without it the result would cover everyone`,
		"Check that its expression finds the input's column, or clear the field.",
	);
}

function criteriaOf(settings: Settings): (person: Person) => boolean {
	const { lastSeenBefore: day, hasNoFutureVisit, birthdayOn: birthday, includeOptedOut } = settings;
	const cutOff = day ? startOf(day) : undefined;
	return ({ patient, lastVisit, nextVisit, hasOptedOut }) => {
		if (hasOptedOut && !includeOptedOut) return false;
		if (cutOff && (lastVisit ?? Infinity) >= cutOff) return false;
		if (hasNoFutureVisit && nextVisit !== undefined) return false;
		return !birthday || isBirthday(patient.date_of_birth ?? '', birthday);
	};
}

interface Practice {
	history: History;
	people: Person[];
	selected: Set<Patient>;
}

async function readPractice(api: ApiClient): Promise<Practice> {
	const patients = await listOnce(api, API.patients.list);
	const history = await History.read(api);
	return { history, people: await peopleOf(api, patients, history), selected: new Set() };
}

/** The items of a node run share one reading, and nobody comes out twice to be contacted twice. */
const practiceOf = perRun(readPractice);

/** Of one person's records, the one that was used last is likeliest to have their contact details. */
function lastUsedFirst(people: Person[], { lastVisits, nextVisits }: History): Person[] {
	return people
		.map((person) => {
			const id = person.patient.id.toLowerCase();
			return { person, used: nextVisits.get(id) ?? lastVisits.get(id) ?? 0 };
		})
		.sort((one, other) => other.used - one.used)
		.map(({ person }) => person);
}

const alphabet = new Intl.Collator('en');

function byName({ patient: one }: Person, { patient: other }: Person): number {
	return (
		alphabet.compare(one.last_name ?? '', other.last_name ?? '') ||
		alphabet.compare(one.first_name ?? '', other.first_name ?? '')
	);
}

function timeOf(epochMs: number | undefined): string | null {
	return epochMs === undefined ? null : timestamp(epochMs);
}

export async function selectPatients(call: SelectCall): Promise<Output[]> {
	checkNoDayIsLost(call);
	const { api, settings } = call;
	const { history, people, selected } = await practiceOf(api);

	const meets = criteriaOf(settings);
	const fitting: Person[] = [];
	await inTurns(api, people, (person) => meets(person) && fitting.push(person));
	const unseen = fitting.filter(({ lastVisit, nextVisit }) => !(lastVisit ?? nextVisit));
	await history.readEarlierDeaths(unseen.flatMap(({ records }) => records));

	const chosen: Person[] = [];
	await inTurns(api, lastUsedFirst(fitting, history), (person) => {
		if (person.records.some((record) => selected.has(record) || history.hasDied(record))) return;
		selected.add(person.patient);
		chosen.push(person);
	});
	checkFewEnoughForTool(call.context, chosen.length);
	if (chosen.length > MAX_RECORDS) {
		throw new Failure(
			`More than ${MAX_RECORDS.toLocaleString('en')} patients fit, which is more than n8n can take`,
			'Narrow the selection.',
		);
	}
	const outputs: Output[] = [];
	await inTurns(api, chosen.sort(byName), ({ patient, lastVisit, nextVisit }) => {
		const [last_visit_at, next_visit_at] = [timeOf(lastVisit), timeOf(nextVisit)];
		outputs.push({ json: { ...present(call, patient).json, last_visit_at, next_visit_at } });
	});
	return outputs;
}
