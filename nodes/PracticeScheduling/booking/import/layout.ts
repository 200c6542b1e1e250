import type { Layout } from '../../../shared/sheets/layout';
import { about } from '../../../shared/sheets/layout';
import type { KnownPatientCells } from '../../../shared/sheets/patientColumns';
import { knownPatientColumns, PERSONAL } from '../../../shared/sheets/patientColumns';
import {
	canceledColumn,
	deathColumn,
	saysCanceled,
	sayingAnyOf,
	stateColumn,
} from '../../../shared/sheets/stateColumns';
import type { Moment } from '../../../shared/sheets/timeColumns';
import {
	mergeMoments,
	parseMoment,
	parseTimeCell,
	zoneColumn,
	zonedBy,
} from '../../../shared/sheets/timeColumns';
import { findChoice, parseKnownChoice } from '../../../shared/values/choices';
import { InvalidValue } from '../../../shared/values/invalidValue';
import { parseNumber, wholeNumberBetween } from '../../../shared/values/numbers';
import { parseLine, parseText } from '../../../shared/values/text';

export interface DiaryValues extends KnownPatientCells, VisitCells {
	isDeceased: boolean;
	patientZone: string;
}

interface VisitCells {
	date: Moment;
	time: Moment;
	endTime: Moment;
	zone: string;
	isAfternoon: boolean;
	minutes: number;
	service: string;
	clinician: string;
	location: string;
	status: string;
	isCanceled: boolean;
	isMissed: boolean;
	notes: string;
}

const STATUSES = [
	{ name: 'Arrived', value: 'arrived' },
	{ name: 'Canceled', value: 'canceled' },
	{ name: 'Confirmed', value: 'confirmed' },
	{ name: 'Did Not Attend', value: 'did_not_attend' },
	{ name: 'Unconfirmed', value: 'unconfirmed' },
];

/** These say only that there is a booking. */
const BOOKED = /^(booked|scheduled|active|accepted|approved|planned|upcoming)$/i;
const OTHER_WORDS: Array<[RegExp, string]> = [
	[/^(attended|seen|completed?|fulfilled|finished|checked.?(in|out))$/i, 'arrived'],
	[/^(not.confirmed|pending|tentative|provisional)$/i, 'unconfirmed'],
	[/^(missed|did.not.arrive|failed.to.attend|fta)$/i, 'did_not_attend'],
];

function inOwnWords(text: string): string {
	if (saysCanceled(text)) return 'canceled';
	return OTHER_WORDS.find(([words]) => words.test(text))?.[1] ?? text;
}

function parseStatus(text: string): string | undefined {
	return BOOKED.test(text) ? undefined : parseKnownChoice(inOwnWords(text), STATUSES);
}

function statusIn(text: string): string | undefined {
	return text.length < 50 ? findChoice(inOwnWords(text), STATUSES) : undefined;
}

const saysOnlyCanceled = sayingAnyOf('cancell?ed');

/** Staff who have no column for it write it in the notes. */
function parseNotes(text: string): string {
	if (!saysOnlyCanceled(text) && !/^\W*CANCELL?ED/.test(text)) return parseText(text);
	throw new InvalidValue(
		'seems to say that the visit is canceled',
		'Delete the row if it is, or reword the note.',
	);
}

function parseMinutes(text: string, { heading }: { heading: string[] }): number {
	const [, hours, minutes] = /^(\d\d?):([0-5]\d)(:00)?$/.exec(text) ?? [];
	const count = text.replace(/ ?(m|mins?|minutes)$/i, '');
	const unit = heading.includes('hours') ? 60 : heading.includes('seconds') ? 1 / 60 : 1;
	return wholeNumberBetween(
		5,
		1440,
	)(hours ? Number(hours) * 60 + Number(minutes) : Number((parseNumber(count) * unit).toFixed(6)));
}

/** A spreadsheet turns a typed 2:30 into 02:30, so a visit at night has to say that it is. */
function notAtNight(parse: (text: string) => Moment): (text: string) => Moment {
	return (text) => {
		const moment = parse(text);
		if (
			!/^0[1-6]/.test(moment.clock ?? '') ||
			/\d ?a\.?m|\dT\d|:\d\d ?(Z|UTC|[+-]\d\d:?\d\d)$/i.test(text)
		)
			return moment;
		throw new InvalidValue(
			'is before 7 in the morning, and may mean the afternoon',
			'Write it like 14:30. For an early visit, format the cell as text and write 6:30am.',
		);
	};
}

const VISIT = [
	'appointment',
	'visit',
	'event',
	'session',
	'encounter',
	'meeting',
	'scheduled',
	'slot',
];
/** Not for dates, since a "Booking date" may be the day on which it was made. */
const BOOKING = ['booking'];
const NAMED = [...BOOKING, 'name', 'full'];

const visitColumns = about<VisitCells>(VISIT, {
	date: {
		label: 'Date',
		headings: ['Start Date', 'Date and Time', 'Start Date and Time', 'When', 'Booking Start Date'],
		vagueHeadings: ['Date'],
		parse: zonedBy(notAtNight(parseMoment)),
		join: mergeMoments,
		holds: 'dates',
	},
	time: {
		label: 'Time',
		headings: [
			'Start',
			'Start Time',
			'Begin',
			'From',
			'Time From',
			'Booking Start',
			'Booking Start Time',
		],
		parse: zonedBy(notAtNight(parseTimeCell)),
		join: mergeMoments,
		holds: 'dates',
	},
	endTime: {
		label: 'End Time',
		headings: ['End', 'Finish', 'Stop', 'To', 'Time To', 'End Date', 'End Date and Time'],
		beside: [...BOOKING, 'time'],
		parse: zonedBy(parseTimeCell),
		join: mergeMoments,
		holds: 'dates',
	},
	zone: { ...zoneColumn, beside: [...BOOKING, 'start', 'business', 'location', 'name', 'id'] },
	isAfternoon: {
		label: 'AM or PM',
		headings: ['AM/PM'],
		sign: { marks: (text) => /^pm$/i.test(text), fits: () => true },
		parse: (text) => /^p\.?m\.?$/i.test(text),
	},
	minutes: {
		label: 'Minutes',
		headings: ['Min', 'Duration', 'Length'],
		beside: [...BOOKING, 'in', 'min', 'minutes', 'hours', 'seconds'],
		parse: parseMinutes,
	},
	service: {
		label: 'Service',
		headings: ['Service Variant', 'Service Type', 'Treatment'],
		vagueHeadings: ['Type'],
		beside: NAMED,
		parse: parseLine,
	},
	clinician: {
		label: 'Clinician',
		headings: [
			'Practitioner',
			'Doctor',
			'Consultant',
			'Therapist',
			'Dentist',
			'Physio',
			'Provider',
			'Service Provider',
			'Session Holder',
			'With',
			'Booked With',
			'Seen By',
		],
		vagueHeadings: ['Staff', 'Staff Member', 'Team Member', 'Employee', 'Host'],
		beside: NAMED,
		parse: parseLine,
	},
	location: { label: 'Location', headings: ['Site', 'Branch'], beside: NAMED, parse: parseLine },
	status: {
		label: 'Status',
		headings: [],
		beside: BOOKING,
		sign: {
			marks: (text) => saysOnlyCanceled(text) || statusIn(text) === 'did_not_attend',
			fits: (text) => BOOKED.test(text) || statusIn(text) !== undefined,
		},
		parse: parseStatus,
	},
	isCanceled: {
		...canceledColumn,
		beside: [...BOOKING, ...(canceledColumn.beside ?? [])],
		keywords: ['Rescheduled', ...(canceledColumn.keywords ?? [])],
	},
	isMissed: stateColumn({
		label: 'Did Not Attend',
		keywords: ['Did Not Attend', 'Did Not Arrive', 'DNA', 'No Show'],
		words: 'dna|no.?show|did not (attend|arrive)',
	}),
	notes: {
		label: 'Notes for Staff',
		headings: ['Notes', 'Comments'],
		beside: BOOKING,
		parse: parseNotes,
	},
});

export const diaryLayout: Layout<DiaryValues> = {
	columns: {
		...knownPatientColumns,
		...visitColumns,
		...about<Pick<DiaryValues, 'isDeceased' | 'patientZone'>>(PERSONAL, {
			isDeceased: deathColumn,
			patientZone: {
				label: "Patient's Time Zone",
				headings: PERSONAL.map((person) => `${person} Time Zone`),
				parse: parseLine,
			},
		}),
	},

	asides: ['last appointment', 'last visit', 'next appointment', 'next visit', 'source'],
	needs: [
		[['firstName', 'lastName'], ['fullName'], ['nhsNumber'], ['patientNumber']],
		[['date'], ['time']],
		[['service']],
	],
};
