import { randomUUID } from 'node:crypto';
import type { AssignmentCollectionValue, INode } from 'n8n-workflow';

import { startClinic } from '../../../sandbox/clinic';
import { startMailCatcher } from '../../../sandbox/mail';
import type { Workflow } from '../../../sandbox/n8n/editor';
import { withCredentials } from '../../../sandbox/n8n/furnish';
import { until } from '../../../sandbox/until';
import { BUILDERS_WORDING, noteSection, readTemplate, scopesInNote } from '../../support/templates';
import type { Answers } from './forms';
import { submitForm } from './forms';
import { sharedN8n } from './instances';
import { pollEvery } from './workflows';

export const STAFF_LOGIN = { user: 'staff', password: 'Upload-only-1' };

export const SETTINGS = {
	practice_name: 'Larkspur Clinic',
	practice_phone: '020 7946 0123',
	from_email: 'desk@larkspur.example',
	staff_email: 'staff@larkspur.example',
	report_email: 'office@larkspur.example',
};

/** Enters each of `SETTINGS` that the note's steps name, and no other. */
function enterSettings(settings: INode | undefined, steps: string) {
	const fields = settings?.parameters.assignments as AssignmentCollectionValue | undefined;
	for (const field of fields?.assignments ?? []) {
		if (steps.includes(`\`${field.name}\``)) field.value = SETTINGS[field.name] ?? field.value;
	}
}

type ClinicOptions = Parameters<typeof startClinic>[0];

async function setUp(
	template: Workflow,
	cleanUps: Array<() => Promise<void>>,
	options: ClinicOptions,
) {
	const n8n = sharedN8n();
	const mail = await startMailCatcher();
	cleanUps.push(() => mail.close());
	const clinic = await startClinic({
		caughtMail: mail.messages,
		rateLimits: false,
		importMs: 300,
		reportMs: 300,
		...options,
	});
	cleanUps.push(() => clinic.close());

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
	if (trigger.webhookId) Object.assign(trigger.parameters.options, { path: randomUUID() });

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
				const ended = (await n8n.executions(saved)).filter(({ status }) => status !== 'waiting');
				const runs = ended.map((run) => run.succeeded());
				return runs.flatMap((run) => run.items(trigger.name)).length >= events && runs;
			});

		const submit = (answers: Answers, { signedIn = true } = {}) =>
			submitForm(n8n, trigger, answers, signedIn ? STAFF_LOGIN : undefined);
		/** Publishes the workflow as it has been edited since. */
		async function publish() {
			const { versionId } = await n8n.workflow(saved.id);
			const edit = { nodes: workflow.nodes, connections: workflow.connections, versionId };
			await n8n.activate(await n8n.rest('PATCH', `/workflows/${saved.id}`, edit));
		}
		return { saved, handled, submit, publish, deactivate: () => n8n.deactivate(saved) };
	}

	const { size: seededTasks } = clinic.data.tasks;
	const tasks = () => clinic.data.tasks.all().slice(seededTasks);
	return { n8n, clinic, mail, workflow, named, choose, activate, tasks };
}

export type TemplateRig = Awaited<ReturnType<typeof setUp>>;

type TemplateTest = (rig: TemplateRig) => Promise<void>;

/**
 * A test of a template that is set up as its note says, with a clinic and a mailbox of its own and
 * a client that has only the note's scopes.
 */
export function withTemplate(file: string, test: TemplateTest, options: ClinicOptions = {}) {
	return async () => {
		const cleanUps: Array<() => Promise<void>> = [];
		try {
			const rig = await setUp(readTemplate(file), cleanUps, options);
			await test(rig);
			const read = [
				...rig.tasks().map(({ content }) => content),
				...rig.mail.messages.map(({ text }) => text),
			];
			expect(read.filter((text) => BUILDERS_WORDING.test(text))).toEqual([]);
		} finally {
			for (const cleanUp of cleanUps.reverse()) await cleanUp();
		}
	};
}

/** The same, in a clinic with other ids or quirks. */
export function withTemplateInClinic(file: string, options: ClinicOptions, test: TemplateTest) {
	return withTemplate(file, test, options);
}
