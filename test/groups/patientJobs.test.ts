import { WorkflowExecute } from 'n8n-core';

import { withoutFormatting } from '../../nodes/PracticePatients/export/formattedText';
import { filePath } from '../../nodes/PracticePatients/export/fileNames';
import { withoutLinks } from '../../nodes/PracticePatients/export/links';
import { SEED } from '../../sandbox/clinic';
import { DAY, stamp } from '../../sandbox/clinic/time';
import { tryOut } from '../shared/testRuns/editor';
import { FORBIDDEN, UNKNOWN_ID } from '../support/mishaps';
import { additionalDataFor } from '../support/n8nHost';
import { AWKWARD_CLINIC, PATIENT_JOBS } from '../support/patientJobs';
import { addSiblings } from '../support/patientJobs/export';
import { CONTINUE, register, writesTo } from '../support/patientJobs/rig';
import { waitingList } from '../support/patientJobs/setMembers';
import { byId, step } from '../support/steps';
import { unzip } from '../support/unzip';
import { useClinic } from '../support/useClinic';
import { nodeFor, retryExecution, workflowOf } from '../support/workflows';

let mockJudgements = 0;
jest.mock('../../nodes/shared/verdicts/patient', () => {
	const actual = jest.requireActual('../../nodes/shared/verdicts/patient');
	const judgePatient = (...pair) => {
		mockJudgements++;
		return actual.judgePatient(...pair);
	};
	return { ...actual, judgePatient };
});

const bytesOf = (item) => Buffer.from(item.binary.data.data, 'base64');
const textsIn = (item) =>
	Object.fromEntries(unzip(bytesOf(item)).map(([path, content]) => [path, String(content)]));

async function useRig(options = AWKWARD_CLINIC) {
	const used = await useClinic(options);
	return {
		...used,
		run: (what, rows?, settings?) => used.run(what, { rows, settings }),
		fileOf: async (item) => bytesOf(item),
	};
}

it.each(PATIENT_JOBS)('%s is right on an awkward practice', async (_, check) => {
	await check(await useRig());
});

describe('Patient > Select', () => {
	it.each([
		[{ lastSeenBefore: '={{ $json.missing }}' }, "'Last Seen Before' is empty"],
		[{ birthdayOn: '={{ $json.missing }}' }, "'Birthday On' is empty"],
		[{ hasNoFutureVisit: '={{ $json.missing }}' }, "'Has No Future Visit' is empty"],
		[{ lastSeenBefore: '2001-01-01' }, '5 years ago or more'],
	])('refuses %j before it reads anything', async (parameters, message) => {
		const { run, sent } = await useRig();

		expect((await run(step('patient.select', parameters))).error.message).toContain(message);
		expect(sent('GET')).toEqual([]);
	});

	const inDays = (days: number) => stamp(Date.now() + days * DAY);
	async function useDiary() {
		const { run, clinic, sent } = await useRig();
		function record(name: string, born: string, visit?: number, more = {}) {
			const patient_id = register(clinic, name, born, more);
			const booking = visit && clinic.act.addBooking({ patient_id, start_time: inDays(visit) });
			const dies = () => clinic.act.cancelBooking(booking.id, { reason: 'patient_deceased' });
			return { id: patient_id, dies };
		}
		const select = async (parameters) =>
			(await run(step('patient.select', parameters))).json.map(({ id }) => id);
		return { record, select, sent };
	}

	it("takes a person's records together, and keeps relatives apart", async () => {
		const { record, select } = await useDiary();
		const home = { email: 'home@example.com' };
		for (const name of ['Al Seen', 'Bo Booked', 'Cy Quiet', 'Di Twice', 'Katherine Dead'])
			record(name, '1970-01-01', -900);
		record('AL SEEN', '1970-01-01', -5);
		record('Bo Booked', '1970-01-01', 5);
		record('Cy Quiet', '1970-01-01', undefined, { is_opted_out_of_sms: true });
		const later = record('Di Twice', '1970-01-01', -500);
		record('Katharine Dead', '1970-01-01', -400).dies();
		const father = record('Ed Usher', '1950-01-01', -500, home);
		record('Ed Usher', '1980-01-01', -5, home);
		const twin = record('Paul Vine', '1960-01-01', -500, { ...home, sex: 'male' });
		record('Paula Vine', '1960-01-01', -400, { ...home, sex: 'female' }).dies();

		expect(await select({ lastSeenBefore: inDays(-365), hasNoFutureVisit: true })).toEqual(
			[later, father, twin].map(({ id }) => id),
		);
	});

	it('compares only namesakes, however their name is written', async () => {
		const { record, select } = await useDiary();
		const nameless = { first_name: null, nhs_number: '9434765919' };
		const pairs = [
			[
				{ first_name: 'Mrs Zoë', last_name: "O'Neil" },
				{ first_name: 'zoe', last_name: 'ONEIL' },
			],
			[nameless, nameless],
		];
		for (const [lapsed, seen] of pairs) {
			record('Al Lee', '1970-01-01', -900, lapsed);
			record('Al Lee', '1970-01-01', -5, seen);
		}
		const others = [...'abcdefghijklmnop'].map((at) => record(`${at} Lee`, '1970-01-01', -900));
		mockJudgements = 0;

		expect(await select({ lastSeenBefore: inDays(-365) })).toEqual(others.map(({ id }) => id));
		expect(mockJudgements).toBeLessThan(others.length);
	});

	it('has no birthday for someone who died more than 5 years ago', async () => {
		const { record, select, sent } = await useDiary();
		const registered = { created_at: inDays(-2400) };
		record('Al Dead', '1930-01-04', -2200, registered).dies();
		const alive = record('Bo Alive', '1930-01-04', -2200, registered);

		expect(await select({ lastSeenBefore: inDays(-365) })).toEqual([]);
		expect(sent('GET')).toHaveLength(88);
		expect(await select({ birthdayOn: '2027-01-04' })).toEqual([alive.id]);
	});

	it('lists nobody where part of the diary cannot be read', async () => {
		const { run, clinic } = await useRig({ rateLimits: false });
		clinic.faults.add({ ...FORBIDDEN, path: '/v1/bookings', skip: 86 });

		const { json } = await run(step('patient.select'), [{}], CONTINUE);

		expect(json).toEqual([{ error: expect.stringContaining('bookings.read') }]);
		expect((await run(step('patient.select', { includeOptedOut: true }))).json).toHaveLength(12);
	});
});

describe('Patient > Find Duplicates', () => {
	const word = (at: number) => at.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);

	// Counting verdicts shows a square law on any machine, which a stopwatch does not.
	it.each<[string, (at: number) => [string, string | null, object], number]>([
		['one person', (at) => ['Al Lee', '1980-01-01', { email: `${at}@example.com` }], 1],
		['one bare name', () => ['Al Lee', null, {}], 1],
		['namesakes', (at) => ['Al Lee', null, { email: `${at}@example.com` }], 0],
		[
			'a care home',
			(at) => [`${word(at).repeat(3)}x Lee`, '1940-01-01', { email: 'home@example.com' }],
			0,
		],
	])('judges each of 1,000 records of %s a bounded number of times', async (_, person, groups) => {
		const { run, clinic } = await useRig();
		for (let at = 0; at < 1000; at++) register(clinic, ...person(at + 700));
		mockJudgements = 0;

		const { json } = await run(step('patient.findDuplicates'));

		expect(json.map(({ patient_ids }) => patient_ids['length'])).toEqual(Array(groups).fill(1000));
		expect(mockJudgements).toBeLessThan(50 * 1000);
	});
});

it.each([
	['select', 100],
	['findDuplicates', 50],
])('gives an AI model at most 100 patients from %s', async (operation, items) => {
	const { run, clinic } = await useRig();
	const tool = { ...step(`patient.${operation}`), node: 'practicePatientsTool' };
	// Each pair is alike, and not certainly one person.
	const addPair = (at: number) => {
		const family = String.fromCharCode(97 + (at % 26), 97 + Math.floor(at / 26)).repeat(3);
		for (const name of ['Katherine', 'Katharine'])
			register(clinic, `${name} ${family}`, '1970-01-01');
	};
	for (let at = 0; at < 50; at++) addPair(at);
	expect((await run(tool)).json).toHaveLength(items);

	addPair(50);
	expect((await run(tool)).json[0].error).toContain('has 102 patients');
});

describe('Patient > Export', () => {
	const exportOf = (id: string) => step('patient.export', { patientId: byId(id) });

	it('fails for a patient who does not exist', async () => {
		const { run } = await useRig();
		expect((await run(exportOf(UNKNOWN_ID))).error.message).toContain('did not find');
	});

	it('takes the files of answers and enquiries, and withholds what may be of others', async () => {
		const { run, clinic } = await useRig({ rateLimits: false, importMs: 0, scanMs: 0 });
		const { sian, priya } = SEED.patients;
		const { id } = clinic.act.addLetter({ patient_id: priya, bytes: Buffer.from('scan') });
		const [letter] = (await run(step('letter.get', { letterId: byId(id), simplify: false }))).json;
		const link = letter.download_url;
		const question = { id: 'q', title: 'Sign here' };
		const answer = { digital_form_question_id: 'q', digital_form_question: question };
		const lists = {
			digital_form_responses: [
				{ id: 'a', patient_id: sian, answers: [{ ...answer, attachment_url: link }] },
			],
			leads: [
				{ id: 'b', patient_id: sian, attachments: [{ filename: 'gp.pdf', download_url: link }] },
				{ id: 'c', first_name: 'Siân', last_name: 'Pritchard', internal_notes: 'Secret' },
			],
			notes: [{ id: 'd', content: 'Secret' }],
			transmissions: [{ id: 'e', patient_ids: [sian, priya], subject: 'Secret' }],
		};
		for (const [path, data] of Object.entries(lists))
			clinic.faults.add({ kind: 'reply', status: 200, path: `/v1/${path}`, body: { data } });

		const { json, items } = await run(exportOf(sian));

		const texts = textsIn(items[0]);
		const scans = Object.keys(texts).filter((path) => texts[path] === 'scan');
		expect(scans.map((path) => path.replace(/\d+ /, ''))).toEqual([
			'form_responses/letter.pdf',
			'leads/gp.pdf',
		]);
		for (const path of scans) expect(texts['summary.html']).toContain(`>${path}</a>`);
		expect(JSON.stringify(texts)).not.toMatch(/Secret|signature=/);
		expect(json[0].missing).toEqual([
			{ what: 'Notes', why: '1 left out, because the API does not say whose they are.' },
			{ what: 'Messages', why: '1 left out, because they name other patients too.' },
			{ what: 'Enquiries and referrals', why: expect.stringContaining('(c)') },
		]);
	});

	it('is not complete while the patient has a second record', async () => {
		const { run, clinic } = await useRig();
		const id = register(clinic, 'Katherine Webb', '1975-01-20');
		register(clinic, 'Katherine Webb', '1940-06-01');
		register(clinic, 'Simon Webb', '1975-01-20');
		expect((await run(exportOf(id))).json[0].is_complete).toBe(true);

		const patient_id = register(clinic, 'Kate Webb', '1975-01-20');
		clinic.act.addNote({ patient_id, content: 'Secret' });
		const { json, items } = await run(exportOf(id));

		expect(json[0]).toMatchObject({
			is_complete: false,
			missing: [{ what: 'Other patient records', why: expect.stringContaining('has 1 more') }],
		});
		expect(JSON.stringify(textsIn(items[0]))).not.toMatch(/Secret|Kate/);
	});

	it.each([
		['https://pay.example.com/i/9fK2mQx7Lp0aZr5TbW3c', '(link removed)'],
		[`https://forms.example.com/fill/${UNKNOWN_ID}`, '(link removed)'],
		['https://example.com/type-2-diabetes/hypercholesterolaemia', undefined],
	])('exports the link %s as %s', (link, shown = link) =>
		expect(withoutLinks(`See ${link} today`, new Map())).toBe(`See ${shown} today`),
	);

	it('has stand-ins for contacts in a test run', async () => {
		const { clinic, credentials } = await useRig();

		const { outputs } = await tryOut(credentials, [exportOf(addSiblings(clinic))]);

		const texts = JSON.stringify(textsIn(outputs[1][0]));
		expect(texts).toContain('@example.invalid');
		expect(texts).not.toMatch(/home@|7700900001/);
	});

	it.each([
		['..\\..\\con', 'x/007 con'],
		['\u202egpj.exe', 'x/007 gpj.exe'],
		['.pdf', 'x/007 file.pdf'],
		[`a${'é'.repeat(300)}.pdf`, `x/007 a${'é'.repeat(39)}.pdf`],
	])('stores the file %j as %j', (name, path) => expect(filePath('x', 7, name)).toBe(path));

	it.each([
		['<ul><li class="a">One</li><li>Two</li></ul>', '• One\n• Two'],
		['4 × 10<sup>9</sup>/L &#8805; 3 &amp;lt;', '4 × 10^9/L ≥ 3 &lt;'],
		['&frac12; of 50&micro;g if &ge;38&deg;C &other;', '½ of 50µg if ≥38°C &other;'],
		['a<b and c>d <s>stopped</s>', 'a<b and c>d <s>stopped</s>'],
	])('shows %j as %j', (html, text) => expect(withoutFormatting(html)).toBe(text));
});

describe('List Member > Set', () => {
	async function useList() {
		const rig = await useRig();
		return { ...rig, ...waitingList(rig) };
	}

	it('takes off exactly half without being asked', async () => {
		const { set, onList } = await useList();
		await set('Ann Bob');
		expect(onList()).toBe('Ann Bob');
	});

	it('takes nobody off when an addition stops the workflow, and finishes in a retry', async () => {
		const { clinic, credentials, run, stepOf, rowsOf, onList, sent } = await useList();
		clinic.faults.add({ ...FORBIDDEN, method: 'POST', skip: 1 });

		const failed = await run(stepOf(), rowsOf('Ann Bob Cat Eve Fay'));
		expect(failed.error.message).toContain('(item 5; 1 item was written)');
		expect(onList()).toBe('Ann Bob Cat Dee Dee Eve');

		const { json } = await retryExecution(credentials, failed, stepOf());
		expect(json.slice(3)).toMatchObject([
			{ outcome: 'added', patient_name: 'Eve Lee', was_replayed: true },
			{ outcome: 'added', patient_name: 'Fay Lee' },
			{ outcome: 'removed', patient_name: 'Dee Lee' },
		]);
		expect(sent('POST')).toHaveLength(3);
		expect(onList()).toBe('Ann Bob Cat Eve Fay');
	});

	it('says in a dry run that an unknown patient would stop the removals', async () => {
		const { set } = await useList();
		const { told } = await set(`Ann Bob Cat ${UNKNOWN_ID}`, { dryRun: true }, CONTINUE);
		expect(told.slice(3)).toEqual(['error', 'Dee not_removed']);
	});

	it.each([
		['Dee Le', 'not_removed'],
		['Cat Lee', 'removed'],
	])('after a Find with an error output, and a row for %s, has Dee %s', async (last, outcome) => {
		const { credentials, stepOf } = await useList();
		const find = step('patient.find', { fullName: '={{ $json.name }}', failUnlessFound: true });
		const items = ['Ann Lee', 'Bob Lee', 'Cat Lee', last].map((name) => ({ json: { name } }));

		const { outputs } = await tryOut(credentials, [find, stepOf()], {
			items,
			settings: { onError: 'continueErrorOutput' },
		});

		expect(outputs[2].at(-1).json).toMatchObject({ patient_name: 'Dee Lee', outcome });
	});

	it('is refused as an AI tool, before it reads anything', async () => {
		const { run, stepOf, rowsOf, sent } = await useList();
		const tool = { ...stepOf({ allowLargeRemoval: true }), node: 'practicePatientsTool' };

		expect((await run(tool, rowsOf('Ann'))).json[0].error).toContain('An AI tool cannot');
		expect([...sent('POST'), ...sent('DELETE')]).toEqual([]);
	});

	/** Each path is a chain of nodes, such as "Start Loop:1 Set", where 1 is the output. */
	async function runPaths(paths: string[], lastRow = 'Cat', settings = {}) {
		const { credentials, stepOf, rowsOf, onList } = await useList();
		const steps = {
			Loop: { node: 'thrice', parameters: {} },
			Get: step('patient.get', { patientId: byId('={{ $json.id }}') }),
			Set: stepOf(),
		};
		const [nodes, connections] = [new Map(), {}];
		for (const path of paths) {
			const stops = path.split(' ').map((stop) => stop.split(':'));
			stops.forEach(([name, output = 0], at) => {
				const what = steps[name] ?? { node: 'input', parameters: {} };
				nodes.set(name, nodeFor(what, { id: name, name, ...settings[name] }));
				if (!stops[at + 1]) return;
				const { main } = (connections[name] ??= { main: [[], []] });
				main[output].push({ node: stops[at + 1][0], type: 'main', index: 0 });
			});
		}
		const workflow = workflowOf([...nodes.values()], connections);
		const rows = rowsOf(`Ann Bob Cat ${lastRow}`).map((row) => ({
			json: { ...row, error: 'None' },
		}));
		const engine = new WorkflowExecute(additionalDataFor(credentials), 'manual');
		const run = await engine.run({
			workflow,
			startNode: nodes.get('Start'),
			pinData: { Start: rows },
		});
		const { error, runData } = run.data.resultData;
		return { error: error?.message, list: onList(), hints: runData.Set[0].hints };
	}

	it.each([
		['in a loop', ['Start Loop:1 Set Loop']],
		['at the head of a loop', ['Start Set Loop:1 Set']],
		['on the first branch out of a loop', ['Start Loop:1 Set', 'Loop:1 Wait Loop']],
		['on the last branch out of a loop', ['Start Loop:1 Wait Loop', 'Loop:1 Set']],
		['after two branches', ['Start One Set', 'Start Other Set']],
	])('is refused %s, and changes nothing', async (_, paths) => {
		expect(await runPaths(paths, 'Eve')).toMatchObject({
			error: expect.stringContaining('gets its patients in parts'),
			list: 'Ann Bob Cat Dee Dee',
		});
	});

	const ERROR_OUTPUT = { onError: 'continueErrorOutput' };
	it.each([
		['after a loop', ['Start Loop:1 Wait Loop Set']],
		['before a loop', ['Start Set Loop:1 Wait Loop']],
		['beside other branches', ['Start One', 'Start Get Set', 'Start Other']],
		['with its error output led back to it', ['Start Set:1 Wait Set'], { Set: ERROR_OUTPUT }],
	])('sets the list %s', async (_, paths, settings = {}) => {
		expect(await runPaths(paths, 'Eve', settings)).toMatchObject({
			error: undefined,
			list: 'Ann Bob Cat Eve',
		});
	});

	it.each([
		['Cat', 'Ann Bob Cat', undefined],
		[UNKNOWN_ID, 'Ann Bob Cat Dee Dee', expect.stringContaining("an item failed in 'Get'")],
	])('after an error output far upstream, and a row for %s, leaves %s', async (row, list, hint) => {
		const result = await runPaths(['Start Get One Loop Set', 'Loop:1 Loop'], row, {
			Get: ERROR_OUTPUT,
		});

		expect([result.error, result.list, result.hints?.[0]?.message]).toEqual([
			undefined,
			list,
			hint,
		]);
	});

	it('adds a patient once when two runs set the list together', async () => {
		const { set, sent, onList } = await useList();

		const runs = await Promise.all([set('Ann Bob Cat Eve'), set('Ann Bob Cat Eve')]);

		expect(runs.map(({ told }) => told[3]).sort()).toEqual(['Eve added', 'Eve kept']);
		expect(sent('POST')).toHaveLength(1);
		expect(onList()).toBe('Ann Bob Cat Eve');
	});

	it('sets each of several lists, and changes none if one is refused', async () => {
		const { clinic, run, stepOf, rowsOf, onList } = await useList();
		const what = stepOf();
		Object.assign(what.parameters, { listId: byId('={{ $json.list }}') });
		const rows = (flu: string) => [
			...rowsOf('Ann Bob Eve').map((row) => ({ ...row, list: SEED.lists.waiting })),
			...rowsOf(flu).map((row) => ({ ...row, list: SEED.lists.fluClinic })),
		];

		expect((await run(what, rows('Fay'))).error.message).toContain('take 1 of');
		expect(writesTo(clinic)).toEqual([]);

		await run(what, rows('Dee Fay'));
		expect([onList(), onList(SEED.lists.fluClinic)]).toEqual(['Ann Bob Eve', 'Dee Fay']);
	});
});
