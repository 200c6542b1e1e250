import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

// A process takes its zone and locale when it starts, so each case needs one of its own.
const SCRIPT = `
	const { transformFileSync } = require('@swc/core');
	require.extensions['.ts'] = (module, file) =>
		module._compile(transformFileSync(file, { module: { type: 'commonjs' }, jsc: { target: 'es2022' } }).code, file);
	const { londonTime, parseDate, parseInstant, parseRangeEnd } = require('./nodes/shared/values/dates.ts');
	console.log(JSON.stringify([
		new Date('2027-07-01').getTimezoneOffset(),
		parseDate('Wed 3 April 1985'),
		parseDate(31140),
		parseDate(new Date('1985-04-03')),
		parseInstant('14/03/2027 02:30'),
		parseRangeEnd('2027-07-01T00:00:00'),
		londonTime('2027-07-01T08:00:00Z'),
	]));
`;

it.each([
	['America/Los_Angeles', 'ar_EG.UTF-8', 420],
	['Pacific/Kiritimati', 'th_TH.UTF-8', -840],
])('gives the same dates in a process in %s with the locale %s', (TZ, LC_ALL, minutesBehind) => {
	const output = execFileSync(process.execPath, ['-e', SCRIPT], {
		cwd: join(__dirname, '../../..'),
		env: { ...process.env, TZ, LC_ALL },
		encoding: 'utf8',
	});
	expect(JSON.parse(output)).toEqual([
		minutesBehind,
		'1985-04-03',
		'1985-04-03',
		'1985-04-03',
		'2027-03-14T02:30:00Z',
		'2027-07-01T22:59:59Z',
		'Thu 1 Jul 2027, 09:00',
	]);
});
