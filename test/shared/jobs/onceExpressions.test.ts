import { frozen, lastingPartsOf } from '../../../nodes/shared/jobs/once/expressions';

it.each([
	'$json.random_glucose',
	'$json.random',
	'$json.Date.trim()',
	"$json['Due Date (random)']",
	'$json.$now',
	"$('Random Date. $now').first().json.name",
	"'randomized at $now, Date(' + $json.name",
	'`Math.random() ${$json.name}`',
	'$json.name.replace(/Date.|random/, "")',
	'$json.name /* not $now */',
	'({ Date: $json.day, random: 1 })',
	'$json.when.toDateTime().toISODate()',
	'$nowhere',
	"$execution.customData.get('row')",
	'$now +',
])('%s reads neither the clock nor chance', (code) => {
	expect(lastingPartsOf(code)).toBeUndefined();
});

it.each([
	['$now', []],
	['$execution.id', []],
	['new Date().toISOString()', []],
	["Math['random']()", []],
	['$today.plus({ days: $json.days })', ['$json.days']],
	['$json.random_glucose + $now', ['$json.random_glucose']],
	['$json.names.randomItem()', ['$json.names']],
	["$json.due.toDateTime().diffToNow('days')", ['$json.due.toDateTime()']],
	["$('Sheet').first().json?.id + Date.now()", ["$('Sheet').first().json?.id"]],
	['$json[$vars.column] + $now', ['$json[$vars.column]']],
	['$json.due < $now ? $json.late : $runIndex', ['$json.due', '$json.late', '$runIndex']],
	['$if($now.hour < 12, $json.am, $json.pm)', ['$json.am', '$json.pm']],
	['$json.keys.map((key) => $json.values[key] + $now)', ['$json.keys', '$json.values']],
	['`${$json.name} at ${DateTime.now()}`', ['$json.name']],
])('%s changes, and also reads %j', (code, parts) => {
	expect(lastingPartsOf(` ${code} `)).toEqual(parts);
});

it.each([
	"DateTime.fromISO('2027-07-01')",
	'DateTime.local(2027, 7, 1)',
	'new Date($json.day)',
	"$execution.customData.get('row')",
])('%s has nothing to freeze', (code) => {
	expect(frozen(code)).toBe(code);
});

it.each([
	[
		'$now.plus($json.n) - Date.now()',
		'DateTime.fromMillis(946684800000).plus($json.n) - (946684800000)',
	],
	["DateTime.local({ zone: 'UTC' })", 'DateTime.fromMillis(946684800000)'],
	['new Date().getDay() + Math.random()', '(new Date(946684800000)).getDay() + (0)'],
])('%s is frozen as %s', (code, fixed) => {
	expect(frozen(code)).toBe(fixed);
});
