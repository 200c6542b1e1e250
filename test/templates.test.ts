import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { INode, INodeParameters } from 'n8n-workflow';
import { NodeHelpers } from 'n8n-workflow';

import { ENDPOINTS, LATER_ENDPOINTS } from '../sandbox/clinic';
import { isOurs } from '../sandbox/n8n/editor';
import { choicesOf, leaves, operations } from './support/catalog';
import { nodeTypes } from './support/nodeTypes';
import {
	noteOf,
	noteSection,
	readTemplate,
	scopesInNote,
	templateFiles,
} from './support/templates';

/** n8n's own nodes, at versions that both supported releases have. None of them runs code. */
const BUILT_IN = [
	...['aggregate 1', 'convertToFile 1.1', 'emailSend 2.1', 'extractFromFile 1.1', 'filter 2.2'],
	...['formTrigger 2.3', 'if 2.2', 'limit 1', 'merge 3.2', 'removeDuplicates 2'],
	...['crypto 1', 'form 2.3', 'httpRequest 4.2', 'summarize 1.1', 'wait 1.1'],
	...['scheduleTrigger 1.2', 'set 3.4', 'sort 1', 'splitOut 1', 'stickyNote 1'],
	...['respondToWebhook 1.1', 'switch 3.2', 'webhook 2'],
].map((entry) => `n8n-nodes-base.${entry}`);
const AI_NODES = ['agent 2.2', 'lmChatOpenAi 1.2', 'memoryBufferWindow 1.3'].map(
	(entry) => `@n8n/n8n-nodes-langchain.${entry}`,
);

/** What is read beyond an operation's own endpoint: by an event, a picker or a wait. */
const ALSO_READ = {
	bookingCanceled: ['/v1/bookings'],
	bookingChanged: ['/v1/bookings'],
	bookingCreated: ['/v1/bookings'],
	bookingStartsSoon: ['/v1/bookings'],
	bookingStatusChanged: ['/v1/bookings'],
	formCompleted: ['/v1/bookings', '/v1/digital_form_responses'],
	invoiceStatusChanged: ['/v1/invoices'],
	digitalFormId: ['/v1/digital_forms'],
	listId: ['/v1/lists'],
	'patient.import': ['/v1/patients'],
	'patient.select': ['/v1/bookings'],
	'patient.export': [
		...['bookings', 'clinicians', 'digital_form_responses', 'human_tasks', 'invoices', 'leads'],
		...['letters', 'lists', 'lists/:id/members', 'notes', 'patients/:id/connections'],
		...['patients/:id/payors', 'payments', 'test_results', 'transmissions'],
	].map((list) => `/v1/${list}`),
	'booking.import': [
		'bookings',
		'clinician_agenda',
		'clinicians',
		'locations',
		'patients',
		'services',
	].map((list) => `/v1/${list}`),
	'testResult.import': ['/v1/patients', '/v1/test_results'],
	clinicianId: ['/v1/clinicians'],
	serviceId: ['/v1/services'],
	serviceVariantId: ['/v1/services'],
	'formResponse.create': ['/v1/bookings'],
	'booking.create': ['/v1/bookings', '/v1/clinician_agenda'],
	'booking.createSeries': ['/v1/bookings', '/v1/clinician_agenda'],
	'booking.clearDiary': ['availability_slots', 'bookings', 'clinician_agenda', 'services'].map(
		(list) => `/v1/${list}`,
	),
	coverClinicianId: ['/v1/clinicians'],
	'booking.update': ['/v1/bookings/:id'],
	'slot.find': ['/v1/clinicians', '/v1/locations', '/v1/services'],
	'report.figures': ['clinician_agenda', 'clinicians', 'invoices', 'organization', 'payments'].map(
		(list) => `/v1/${list}`,
	),
	'testResult.createMany': ['/v1/remote_file_import_batches/:id', '/v1/test_results/:id'],
};
const LONGEST_EXPRESSION = 120;

const operationOf = ({ parameters: { resource, operation } }: INode) =>
	operations.find(({ name }) => name === `${resource}.${operation}`);

const isWrite = (node: INode) => (operationOf(node)?.endpoint.method ?? 'GET') !== 'GET';

function scopeOf(method: string, path: string) {
	const shape = (each: string) => each.replace(/:\w+/g, ':');
	return [...ENDPOINTS, ...LATER_ENDPOINTS].find(
		(each) => each.method === method && shape(each.path) === shape(path),
	).scope;
}

/** Each value under its dotted path. A picker's value or a list of choices counts as one. */
function valuesOf(parameters: INodeParameters, prefix = ''): Array<[string, unknown]> {
	return Object.entries(parameters).flatMap(([name, value]) =>
		typeof value === 'object' && !Array.isArray(value) && !('__rl' in value)
			? valuesOf(value as INodeParameters, `${prefix}${name}.`)
			: [[prefix + name, value] as [string, unknown]],
	);
}

const pickersOf = (node: INode) =>
	valuesOf(node.parameters).filter(([, value]) => ['list', 'name'].includes(value['mode']));

function scopesOf(node: INode) {
	const operation = operationOf(node);
	const pickers = pickersOf(node).map(([path]) => path.split('.').at(-1));
	const paths = operation
		? (ALSO_READ[operation.name] ?? [])
		: ALSO_READ[`${node.parameters.event}`];
	return [
		...(node.parameters.updateExisting ? [scopeOf('PATCH', '/v1/patients/:id')] : []),
		...(node.parameters.options?.['includePatient'] ? ['patients.read'] : []),
		...(operation ? [scopeOf(operation.endpoint.method, operation.endpoint.path)] : []),
		...(operation?.name === 'booking.clearDiary' ? ['bookings.cancel', 'bookings.update'] : []),
		...[...paths, ...pickers.flatMap((name) => ALSO_READ[name])].map((path) =>
			scopeOf('GET', path),
		),
	];
}

it('gives each template a name of its own and a row in the docs', () => {
	expect(new Set(templateFiles.map((file) => readTemplate(file).name)).size).toBe(
		templateFiles.length,
	);
	const page = readFileSync(join(__dirname, '../docs/templates.md'), 'utf8');
	expect(templateFiles.filter((file) => !page.includes(`../templates/${file}`))).toEqual([]);
});

it.each(['07-import-patients.json', '11-import-diary.json', '12-lab-feed.json'])(
	'%s checks a sheet with the settings that import it, in at most 12 nodes beside its note',
	(file) => {
		const { nodes } = readTemplate(file);
		const [check, real] = nodes.filter(isOurs).map(({ parameters }) => parameters);
		const options = { ...(real.options as object), dryRun: true, correctionsField: undefined };

		expect(check).toEqual({ ...real, options });
		expect(nodes.length - 1).toBeLessThanOrEqual(12);
	},
);

it('answers callers in at most 12 nodes beside its note', () => {
	const template = readTemplate('13-receptionist.json');
	expect(template.nodes.filter((node) => node !== noteOf(template)).length).toBeLessThanOrEqual(12);
});

it.each(['13-receptionist.json', '14-ai-receptionist.json'])(
	'%s identifies no caller who leaves out a detail',
	(file) => {
		const find = readTemplate(file).nodes.find(({ name }) => name === 'Identify the caller');
		expect(find?.parameters).toMatchObject({
			requiredDetails: ['fullName', 'dateOfBirth'],
			failUnlessFound: true,
		});
	},
);

it.each(['13-receptionist.json', '14-ai-receptionist.json'])(
	'%s holds an offer, a booking and a move to the same rules',
	(file) => {
		const rules = { minimumNoticeHours: 2, onlyBookableOnline: true };
		const settingsOf = (name: string) =>
			readTemplate(file).nodes.find((node) => operationOf(node)?.name === name).parameters;

		expect(settingsOf('slot.find').filters).toMatchObject({ ...rules, onlyDifferentTimes: true });
		expect(settingsOf('booking.create').options).toMatchObject(rules);
		expect(settingsOf('booking.update').options).toMatchObject(rules);
	},
);

it.each(['01-visit-reminder.json', '05-no-show-follow-up.json'])(
	'%s writes to no patient who has died',
	(file) => {
		expect(readTemplate(file).nodes[0].parameters.options).toMatchObject({
			leaveOutDeceased: true,
		});
	},
);

describe.each(templateFiles)('%s', (file) => {
	const template = readTemplate(file);
	const source = JSON.stringify(template);
	const nodes = template.nodes.filter((node) => node !== noteOf(template));
	const [trigger] = nodes;
	const ours = nodes.filter(isOurs);
	const servesAgent = ({ name }: INode) =>
		Object.keys(template.connections[name] ?? {}).some((kind) => kind.startsWith('ai_'));
	const ofType = (type: string) => nodes.filter((node) => node.type.endsWith(`.${type}`));
	const expressions = [...source.matchAll(/\{\{ (.*?) \}\}/g)].map(([, code]) => code);
	const steps = noteSection(template, 'Set up');

	it('holds no credential, no id of an instance or a clinic, and no data', () => {
		expect(Object.keys(template)).toEqual(['name', 'nodes', 'connections', 'settings']);
		expect(nodes.filter((node) => node.credentials)).toEqual([]);
		expect(source).not.toMatch(/[\da-f]{8}-[\da-f]{4}-|cachedResult|127\.0\.0\.1|localhost/i);
	});

	it('uses only nodes that both n8n versions have, and no Code node', () => {
		for (const { type, typeVersion } of nodes.filter((node) => !isOurs(node))) {
			expect([...BUILT_IN, ...AI_NODES]).toContain(`${type} ${typeVersion}`);
		}
	});

	it('connects every node from left to right, clear of the others and of the note', () => {
		const xOf = (name: string) => nodes.find((node) => node.name === name).position[0];
		const links = Object.entries(template.connections).flatMap(([from, { main = [] }]) =>
			main.flat().map(({ node }) => ({ from, to: node })),
		);
		const { position, parameters } = noteOf(template);

		expect(links.filter(({ from, to }) => xOf(from) >= xOf(to))).toEqual([]);
		expect(
			nodes.filter((node) => !servesAgent(node) && !links.some(({ to }) => to === node.name)),
		).toEqual([...new Set([trigger, ...ofType('scheduleTrigger')])]);
		expect(position[0] + Number(parameters.width)).toBeLessThan(trigger.position[0]);
		for (const node of nodes) {
			const [x, y] = node.position;
			const near = nodes.filter(({ position: at }) => Math.hypot(at[0] - x, at[1] - y) < 180);
			expect(near).toEqual([node]);
		}
	});

	it('names its nodes in plain words, and refers only to those', () => {
		const names = nodes.map(({ name }) => name);
		const mentioned = [...source.matchAll(/\$\('(.+?)'\)|\*\*([^*.]+)\*\*(?= |,|\.)/g)];

		expect(new Set(names).size).toBe(nodes.length);
		expect(new Set(nodes.map(({ id }) => id)).size).toBe(nodes.length);
		for (const name of names) expect(name).toMatch(/^(Settings|[A-Z][a-z]*( \w+)+\??)$/);
		for (const [, inCode, inNote] of mentioned) expect(names).toContain(inCode ?? inNote);
	});

	it("sets only parameters and choices that the package's nodes show", () => {
		for (const node of ours) {
			const { description } = nodeTypes.getByNameAndVersion(node.type);
			const { properties } = description;
			const filled = NodeHelpers.getNodeParameters(
				...([properties, node.parameters, true, false, node, description] as const),
			);
			const shown = properties.filter((field) =>
				NodeHelpers.displayParameter(filled, field, node, description),
			);
			const fields = new Map(leaves(shown).map(({ path, field }) => [path, field]));

			expect([description.version].flat()).toContain(node.typeVersion);
			for (const [path, value] of valuesOf(node.parameters)) {
				// n8n adds this one to every polling node.
				if (description.polling && path === 'pollTimes.item') continue;
				expect([...fields.keys()]).toContain(path);
				const choices = choicesOf(fields.get(path)).map((choice) => choice.value);
				if (choices.length === 0 || String(value).startsWith('=')) continue;
				expect(choices).toEqual(expect.arrayContaining([value].flat()));
			}
		}
	});

	it('lists the scopes that its nodes need, and marks the names that are assumed', () => {
		const published = operations.map(({ endpoint }) => endpoint.scope);
		const needed = [...new Set(ours.flatMap(scopesOf))].sort();
		const marked = [...noteSection(template, 'Scopes').matchAll(/`([\w.]+)`†/g)];

		expect(scopesInNote(template)).toEqual(needed);
		expect(marked.map(([, scope]) => scope)).toEqual(needed.filter((s) => !published.includes(s)));
	});

	it('finds records by name, and its note names every node with something to set', () => {
		const pickers = nodes.flatMap(pickersOf);
		const hasTypedName = (node: INode) =>
			pickersOf(node).some(([, picker]) => !picker['value'].startsWith('='));
		const toSet = nodes.filter(
			(node) =>
				hasTypedName(node) || node.name === 'Settings' || ofType('formTrigger').includes(node),
		);

		expect(pickers.filter(([, picker]) => picker['mode'] !== 'name')).toEqual([]);
		expect(steps).toMatch(/Check the credential in each .* saved last/);
		expect(steps.includes('needs another Path')).toBe(ofType('webhook').length > 0);
		for (const { name } of toSet) expect(steps).toContain(`**${name}**`);
	});

	it('writes once for each event, and nothing that its own trigger watches', () => {
		const watched = ALSO_READ[String(trigger.parameters.event)] ?? [];
		const keyOfFile = ofType('crypto')[0] && '={{ $json.id }} {{ $json.fingerprint }}';

		for (const node of ours.filter(isWrite)) {
			const ownKey = node.parameters.fileSource ? keyOfFile : undefined;
			const key = isOurs(trigger) ? '={{ $json.event_id }}' : ownKey;
			expect(node.parameters.options['idempotencyKey']).toBe(key);
			expect(watched.filter((path) => operationOf(node).endpoint.path.startsWith(path))).toEqual(
				[],
			);
		}
	});

	it('runs a test event through the same nodes as a real one', () => {
		expect(source).not.toMatch(/is_test|liveTest/);
	});

	it('has each webhook ask for a login', () => {
		expect(ofType('webhook').filter(({ parameters }) => !parameters.authentication)).toEqual([]);
	});

	it('lets no page wait for ever', () => {
		const pages = [...ofType('wait'), ...ofType('form')];
		expect(pages.filter(({ parameters }) => !parameters.limitWaitTime)).toEqual([]);
	});

	it('leads every error output somewhere', () => {
		const failing = nodes.filter(({ onError }) => onError === 'continueErrorOutput');
		// A tool's error goes to its agent.
		const ignoring = nodes.filter(
			(node) => node.onError === 'continueRegularOutput' && !servesAgent(node),
		);

		expect(failing.filter(({ name }) => !template.connections[name].main[1]?.length)).toEqual([]);
		expect(ignoring.filter((node) => isWrite(node) || ofType('emailSend').includes(node))).toEqual(
			[],
		);
	});

	it("passes on no error in the builder's words, and rewrites none itself", () => {
		const continuing = ours.filter(({ onError }) => onError);

		expect(continuing.filter(({ parameters }) => !parameters.plainErrors)).toEqual([]);
		expect(
			expressions.filter((code) =>
				/error\??\.(replace|split)|\(item |test\(\$json\.error/.test(code),
			),
		).toEqual([]);
	});

	it('writes plain text in emails and tasks, and no CSV', () => {
		for (const { parameters, retryOnFail } of ofType('emailSend')) {
			expect(parameters.emailFormat).toBe('text');
			expect(parameters.subject).not.toMatch(/patient_|filename|\.error/);
			// A retry would send the node's earlier emails again.
			expect(retryOnFail).toBeUndefined();
		}
		for (const { parameters } of ofType('convertToFile')) expect(parameters.operation).toBe('xlsx');
		expect(source).not.toContain('textFormat');
	});

	it('keeps expressions short, and works out days in London', () => {
		expect(expressions.filter((code) => code.length > LONGEST_EXPRESSION)).toEqual([]);
		expect(expressions.join('\n')).not.toMatch(/\$today|\$now\.(?!setZone\('Europe\/London'\))/);
		expect(source).not.toContain('"dueDate":"={{ $now }}"');
		expect(template.settings.timezone).toBe('Europe/London');
	});
});
