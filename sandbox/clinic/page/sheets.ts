import type { Practice } from '../practice/practice';
import { addDays, londonDate, weekdayOf } from '../time';
import { markup, PAGE_PATH, table, type Section } from './markup';

interface Sheet {
	holds: string;
	csv(today: string): string;
}

const dayFirst = (date: string): string => date.split('-').reverse().join('/');

function diary(today: string): string {
	const monday = dayFirst(addDays(today, 43 - weekdayOf(today)));
	return `Patient,DOB,Date,Time,Service,Clinician
Yusuf Demir,05/12/1995,${monday},09:00,GP consultation,Dr Okafor
Wei Zhang,14/10/1980,${monday},10:30,Physiotherapy,Rahman
John Smith,,${monday},11:00,GP follow-up,Dr Okafor
`;
}

function labResults(today: string): string {
	const collected = `${dayFirst(addDays(today, -1))} 08:30`;
	return `NHS number,DOB,Collected,Panel,Test,Result,Units,Range
999 000 0026,12/06/1984,${collected},Kidney function,Sodium,118,mmol/L,133-146
999 000 0026,12/06/1984,${collected},Kidney function,Potassium,4.2,mmol/L,3.5-5.3
999 000 0034,12/06/1984,${collected},Thyroid function,TSH,2.1,mU/L,0.4-4.0
`;
}

/** Made on request, so that the diary is always in the future. */
const SHEETS = new Map<string, Sheet>([
	['diary.csv', { holds: 'Two visits, and one that could be either John Smith', csv: diary }],
	[
		'lab-results.csv',
		{ holds: "One report, and one with another patient's date of birth", csv: labResults },
	],
]);

export function sheetNamed(name: string, { now }: Practice): Buffer | undefined {
	const sheet = SHEETS.get(name);
	return sheet && Buffer.from(sheet.csv(londonDate(now())));
}

export function sheetSection(): Section {
	const rows = [...SHEETS].map(([name, { holds }]) => [
		markup`<a href="${PAGE_PATH}/sheets/${name}">${name}</a>`,
		holds,
	]);
	return { title: 'Sheets to try', content: table(['A sheet to upload', 'What it holds'], rows) };
}
