import type { Layout } from '../../../shared/sheets/layout';
import type { KnownPatientCells } from '../../../shared/sheets/patientColumns';
import { knownPatientColumns } from '../../../shared/sheets/patientColumns';
import type { Moment } from '../../../shared/sheets/timeColumns';
import { parseMoment, parseTimeCell } from '../../../shared/sheets/timeColumns';
import { parseKnownChoice } from '../../../shared/values/choices';
import { InvalidValue } from '../../../shared/values/invalidValue';
import { wholeNumberBetween } from '../../../shared/values/numbers';
import { parseLine, parseText } from '../../../shared/values/text';

export interface DiaryValues extends KnownPatientCells {
	date: Moment;
	time: Moment;
	endTime: Moment;
	minutes: number;
	service: string;
	clinician: string;
	location: string;
	status: string;
	notes: string;
}

const STATUSES = [
	{ name: 'Arrived', value: 'arrived' },
	{ name: 'Canceled', value: 'canceled' },
	{ name: 'Confirmed', value: 'confirmed' },
	{ name: 'Did Not Attend', value: 'did_not_attend' },
	{ name: 'Unconfirmed', value: 'unconfirmed' },
];

/** "Booked" says only that there is a booking. */
function parseStatus(text: string): string | undefined {
	if (/^(booked|scheduled)$/i.test(text)) return undefined;
	return parseKnownChoice(text.replace(/^(attended|seen|completed)$/i, 'arrived'), STATUSES);
}

function parseMinutes(text: string): number {
	return wholeNumberBetween(5, 1440)(text.replace(/ ?(m|mins?|minutes)$/i, ''));
}

/** A spreadsheet turns a typed 2:30 into 02:30, so a visit at night has to say that it is. */
function notAtNight(parse: (text: string) => Moment): (text: string) => Moment {
	return (text) => {
		const moment = parse(text);
		if (!/^0[1-6]/.test(moment.clock ?? '') || /\d ?a\.?m|\dT\d/i.test(text)) return moment;
		throw new InvalidValue(
			'is before 7 in the morning, and may mean the afternoon',
			'Write it like 14:30. For an early visit, format the cell as text and write 6:30am.',
		);
	};
}

export const diaryLayout: Layout<DiaryValues> = {
	columns: {
		...knownPatientColumns,
		date: {
			label: 'Date',
			headings: [
				'Appointment Date',
				'Appt Date',
				'Visit Date',
				'Start Date',
				'Date and Time',
				'Date/Time',
				'Appointment Date/Time',
				'When',
			],
			parse: notAtNight(parseMoment),
			holds: 'dates',
		},
		time: {
			label: 'Time',
			headings: [
				'Start',
				'Starts',
				'Start Time',
				'Starts At',
				'Appointment Time',
				'Appt Time',
				'From',
			],
			parse: notAtNight(parseTimeCell),
			holds: 'dates',
		},
		endTime: {
			label: 'End Time',
			headings: ['End', 'Ends', 'Ends At', 'Finish', 'To'],
			parse: parseTimeCell,
			holds: 'dates',
		},
		minutes: {
			label: 'Minutes',
			headings: ['Mins', 'Duration', 'Duration (Mins)', 'Duration (Minutes)', 'Length'],
			parse: parseMinutes,
		},
		service: {
			label: 'Service',
			headings: [
				'Service Name',
				'Service Variant',
				'Appointment Type',
				'Appt Type',
				'Visit Type',
				'Type',
				'Treatment',
			],
			parse: parseLine,
		},
		clinician: {
			label: 'Clinician',
			headings: [
				'Clinician Name',
				'Practitioner',
				'Practitioner Name',
				'Doctor',
				'Consultant',
				'Therapist',
				'Provider',
				'With',
			],
			parse: parseLine,
		},
		location: {
			label: 'Location',
			headings: ['Location Name', 'Site', 'Branch'],
			parse: parseLine,
		},
		status: {
			label: 'Status',
			headings: ['Appointment Status', 'Booking Status'],
			parse: parseStatus,
		},
		notes: {
			label: 'Notes for Staff',
			headings: ['Notes', 'Note', 'Comments', 'Comment'],
			parse: parseText,
		},
	},
	needs: [
		[['firstName', 'lastName'], ['fullName'], ['nhsNumber'], ['patientNumber']],
		[['date'], ['time']],
		[['service']],
	],
};
