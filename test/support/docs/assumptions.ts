import type { Assumption, Check } from '../../../nodes/PracticeDirectory/setup/assumptions';
import {
	BROKEN_FEATURE,
	HOST,
	LOST_RECORD,
	WRONG_PATIENT,
} from '../../../nodes/PracticeDirectory/setup/assumptions';

const SECTIONS: Record<string, Record<string, Assumption & Partial<Check>>> = {
	'A wrong patient, or an unwanted message': WRONG_PATIENT,
	'A doubled or missing record': LOST_RECORD,
	'A feature that fails with an error, or looks wrong': BROKEN_FEATURE,
	'The n8n that runs the package': HOST,
};
const HEADINGS = ['We assume', 'If that is wrong', 'Check', 'By hand'];

export const assumptionTables = () =>
	Object.entries(SECTIONS)
		.map(([heading, assumptions]) => {
			const rows = Object.values(assumptions).map(
				({ assumed, ifWrong, check = '', needsTestPatient, byHand = '' }) => [
					assumed,
					ifWrong,
					needsTestPatient ? `${check}†` : check,
					byHand,
				],
			);
			const lines = [HEADINGS, HEADINGS.map(() => '---'), ...rows];
			return `## ${heading}\n\n${lines.map((cells) => `| ${cells.join(' | ')} |\n`).join('')}`;
		})
		.join('\n');
