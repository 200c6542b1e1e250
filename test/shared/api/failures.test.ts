import { timedOut } from '../../../nodes/shared/api/http';
import { SEED } from '../../../sandbox/clinic';
import { byId, step, taskStep } from '../../support/steps';
import { useClinic } from '../../support/useClinic';
import { runStep } from '../../support/workflows';

describe('failures', () => {
	it('names each field that the API named, and the request id', async () => {
		const { clinic, run } = await useClinic();
		const errors = [
			{ code: 'blank', param: 'content', message: 'is blank' },
			{ code: 'past', param: 'due_date', message: 'is in the past' },
		];
		clinic.faults.add({
			kind: 'reply',
			status: 422,
			headers: { 'Acme-Developer-Platform-API-Request-Id': 'req-42' },
			body: {
				error: {
					type: 'invalid_request_error',
					code: 'invalid',
					message: 'Validation failed.',
					errors,
				},
			},
		});
		const { error } = await run(taskStep());

		expect(error.message).toBe(
			"The API refused the request: 'Content' is blank and 'Due Date' is in the past (item 1; 0 items were written)",
		);
		expect(error.description).toMatch(/Request ID: \S+/);
		expect(error).toMatchObject({ httpCode: '422', context: { itemIndex: 0 } });
	});

	it.each([
		['due_date', 'due_date is required', "'Due Date' is required"],
		['due_date', "Due date can't be blank.", "'Due Date' can't be blank"],
		['due_date', 'Choose a weekday', "Choose a weekday ('Due Date')"],
		['content', 'must not repeat due_date', "'Content' must not repeat 'Due Date'"],
		['assignees[1]', 'assignees[1] is unknown', "entry 2 of 'Assignees' is unknown"],
		['colour', 'colour costs $& more', 'colour costs $& more'],
	])('puts a refusal of %s, "%s", in the words of the editor', async (param, message, sentence) => {
		const { clinic, run } = await useClinic();
		const error = {
			message: 'The request body failed validation',
			param,
			errors: [{ param, message }],
		};
		clinic.faults.add({ kind: 'reply', status: 422, body: { error } });
		const { json } = await run(taskStep(), { settings: { onError: 'continueRegularOutput' } });

		expect(json[0].error).toContain(`The API refused the request: ${sentence} (item 1).`);
	});

	it.each(['2027-13-45', '2027-07-01 09:00-10:00', '2027-06-30T23:00:00Z'])(
		'answers %s in a date box with an example that the box takes',
		async (dueDate) => {
			const advice = /like (\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)\.$/;
			const { run } = await useClinic();
			const { error } = await run(taskStep({ dueDate }));
			const { json } = await run(taskStep({ dueDate: advice.exec(error.description)[1] }));

			expect(json[0].due_date).toBe('2027-07-01');
		},
	);

	it('advises an expression for an offset, which a date box does not take', async () => {
		const { run } = await useClinic();
		const book = (startTime) =>
			step('booking.create', {
				patientId: byId(SEED.patients.sian),
				serviceVariantId: byId(SEED.variants.consultation),
				startTime,
			});
		const { error } = await run(book('2027-10-31 01:30:00'));
		const { json } = await run(book('=2027-10-31 01:30:00+01:00'));

		expect(error.description).toContain('switch the field to Expression and add the offset');
		expect(json).toMatchObject([{ start_time: '2027-10-31T00:30:00Z' }]);
	});

	it.each(['<h1>Forbidden</h1>', '', { message: 'Forbidden' }])(
		'blames a 403 with %j on a firewall, not on a scope',
		async (body) => {
			const { clinic, run } = await useClinic();
			clinic.faults.add({ kind: 'reply', status: 403, body });
			const { error } = await run(taskStep());

			expect(error.message).toContain('blocked before it reached the API');
			expect(error.description).toMatch(/base URL.*firewall/);
			expect(error.description).not.toMatch(/scope|unconfirmed/);
		},
	);

	it('names the missing scope', async () => {
		const { clinic } = await useClinic();
		const { error } = await runStep(clinic.addClient({ scopes: ['patients.read'] }), taskStep());

		expect(error.description).toContain('"human_tasks.create"');
	});

	it.each([
		['a page', { kind: 'htmlOk' }],
		['an empty body', { kind: 'reply', status: 200, body: '' }],
		['a bare value', { kind: 'reply', status: 200, body: '"ok"' }],
	] as const)('fails on a 200 with %s', async (_, fault) => {
		const { clinic, run } = await useClinic();
		clinic.faults.add(fault);
		const { error } = await run(taskStep());

		expect(error.message).toContain('is not JSON');
		expect(error.description).toContain('unconfirmed');
	});

	it('does not follow a redirect with the token', async () => {
		const { clinic, run } = await useClinic();
		const elsewhere = await useClinic();
		clinic.faults.add({
			kind: 'reply',
			status: 307,
			headers: { location: `${elsewhere.clinic.url}/v1/organization` },
			body: '',
		});
		const { error } = await run(step('organization.get'));

		expect(error.message).toContain('redirect');
		expect(elsewhere.clinic.requests).toEqual([]);
	});

	it('keeps the secret and the token out of the saved execution, even when they are echoed', async () => {
		const { clinic, credentials, run } = await useClinic();
		await run(step('organization.get'));
		const secrets = [credentials.clientSecret, ...clinic.issuedTokens];
		clinic.faults.add({
			kind: 'reply',
			status: 400,
			body: { error: { message: `Saw ${secrets.join(' and ')}` } },
		});
		const refused = await run(taskStep());
		clinic.faults.add({ kind: 'reply', status: 200, body: { token: secrets[1] } });
		const described = await run(step('token.get'));
		clinic.faults.add({ kind: 'dropBefore', times: Infinity });
		const lost = await run(taskStep());

		expect(refused.error.message).toContain('Saw [hidden] and [hidden]');
		const saved = JSON.stringify([refused.run, described.run, lost.run]);
		expect(secrets.filter((secret) => saved.includes(secret))).toEqual([]);
	});

	it('speaks of at least a second when a request had no time left', () => {
		expect(timedOut(-1500).message).toBe('The API did not answer within 1 s');
	});
});
