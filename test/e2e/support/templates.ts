import { randomUUID } from 'node:crypto';
import type { AssignmentCollectionValue, IDataObject, INode } from 'n8n-workflow';

import { startClinic } from '../../../sandbox/clinic';
import { startMailCatcher } from '../../../sandbox/mail';
import { withCredentials } from '../../../sandbox/n8n/furnish';
import { until } from '../../../sandbox/until';
import { noteSection, readTemplate, scopesInNote } from '../../support/templates';
import { sharedN8n } from './instances';
import { pollEvery } from './workflows';

const STAFF_LOGIN = { user: 'staff', password: 'Upload-only-1' };
const BROWSER = 'Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0';

export const SETTINGS = {
	practice_name: 'Larkspur Clinic',
	practice_phone: '020 7946 0123',
	from_email: 'desk@larkspur.example',
	report_email: 'office@larkspur.example',
};

/** A form's answers by label. Ticked boxes are an array of their texts. */
type Answers = Record<string, string | string[] | File | File[]>;

function formData(form: INode, answers: Answers) {
	const body = new FormData();
	const { values } = form.parameters.formFields as { values: IDataObject[] };
	values.forEach(({ fieldLabel, fieldType }, index) => {
		const answer = answers[String(fieldLabel)];
		const parts = fieldType === 'checkbox' ? [JSON.stringify(answer ?? [])] : [answer ?? ''].flat();
		for (const part of parts) body.append(`field-${index}`, part);
	});
	return body;
}

/** Enters each of `SETTINGS` that the note's steps name, and no other. */
function enterSettings(settings: INode | undefined, steps: string) {
	const fields = settings?.parameters.assignments as AssignmentCollectionValue | undefined;
	for (const field of fields?.assignments ?? []) {
		if (steps.includes(`\`${field.name}\``)) field.value = SETTINGS[field.name];
	}
}

async function setUp(file: string, cleanUps: Array<() => Promise<void>>) {
	const n8n = sharedN8n();
	const clinic = await startClinic({ rateLimits: false, importMs: 300, reportMs: 300 });
	cleanUps.push(() => clinic.close());
	const mail = await startMailCatcher();
	cleanUps.push(() => mail.close());

	const template = readTemplate(file);
	const client = clinic.addClient({ scopes: scopesInNote(template) });
	// Polls and imports are sped up here, so the pace is too.
	const pace = { requestsPerMinute: 2000, patientCreatesPerMinute: 30 };
	const workflow = withCredentials(template, {
		clinic: await n8n.createCredential({ ...client, ...pace }),
		smtp: await n8n.createCredential(mail.credentials, 'smtp'),
		httpBasicAuth: await n8n.createCredential(STAFF_LOGIN, 'httpBasicAuth'),
	});
	// The editor's import drops a workflow's settings, and n8n's own zone is New York.
	workflow.settings = {};
	workflow.name += ` ${randomUUID()}`;
	const named = (name: string) => workflow.nodes.find((node) => node.name === name);
	enterSettings(named('Settings'), noteSection(template, 'Set up'));

	const [trigger] = workflow.nodes;
	if (trigger.parameters.pollTimes) trigger.parameters.pollTimes = pollEvery(3);
	// Several copies of one form are active at once.
	const path = randomUUID();
	if (trigger.webhookId) Object.assign(trigger.parameters.options, { path });

	/** Opens a picker of the named node, and gives its value once the entry is chosen. */
	async function choose(nodeName: string, picker: string, entry: string) {
		const { results } = await n8n.pick(named(nodeName), picker);
		const { value } = results.find(({ name }) => name === entry);
		return { __rl: true, mode: 'list', value };
	}

	async function activate() {
		const saved = await n8n.activate(workflow);
		cleanUps.push(() => n8n.deactivate(saved));

		/** Waits until executions have handled this many events in all, each running to its end. */
		const handled = (events: number) =>
			until(`${events} events in "${template.name}"`, async () => {
				const runs = (await n8n.executions(saved)).map((run) => run.succeeded());
				return runs.flatMap((run) => run.items(trigger.name)).length >= events && runs;
			});

		async function submit(answers: Answers, { signedIn = true } = {}) {
			const login = `Basic ${btoa(`${STAFF_LOGIN.user}:${STAFF_LOGIN.password}`)}`;
			const response = await fetch(`${n8n.url}/form/${path}`, {
				method: 'POST',
				headers: { 'user-agent': BROWSER, ...(signedIn && { authorization: login }) },
				body: formData(trigger, answers),
			});
			await response.text();
			return response.status;
		}
		return { handled, submit };
	}

	const { size: seededTasks } = clinic.data.tasks;
	const tasks = () => clinic.data.tasks.all().slice(seededTasks);
	return { n8n, clinic, mail, workflow, named, choose, activate, tasks };
}

export type TemplateRig = Awaited<ReturnType<typeof setUp>>;

/**
 * A test of a template that is set up as its note says, with a clinic and a mailbox of its own and
 * a client that has only the note's scopes.
 */
export function withTemplate(file: string, test: (rig: TemplateRig) => Promise<void>) {
	return async () => {
		const cleanUps: Array<() => Promise<void>> = [];
		try {
			await test(await setUp(file, cleanUps));
		} finally {
			for (const cleanUp of cleanUps.reverse()) await cleanUp();
		}
	};
}
