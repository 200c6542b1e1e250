import { leaves, operations } from './support/catalog';
import { packageNodes } from './support/nodeTypes';

it.each([
	['formCompleted', '3 minutes for 100 watched patients, 40 minutes for 1,250'],
	['formOverdue', '3 minutes for 100 watched patients, 40 minutes for 1,250'],
	['patientCreated', 'a minute for every 3,000 patients'],
	['leadCreated', 'a minute for every 3,000 leads'],
	['leadStageChanged', /first reading.*3,000 leads.*count as one/],
	['invoiceStatusChanged', /first reading.*3,000 invoices.*count as one/],
	['bookingRescheduled', /first reading.*count as one.*5 minutes/],
	['bookingStatusChanged', /first reading.*count as one.*5 minutes/],
	['patientUpdated', /first reading takes.*is lost/],
	['listMemberRemoved', /first reading.*two readings have missed/],
	['importBatchFinished', /cannot be listed.*with the same client/],
])('the editor tells of %s: %s', (event, text) => {
	const notices = packageNodes
		.flatMap(({ description }) => description.properties)
		.filter(
			({ type, displayOptions }) =>
				type === 'notice' && displayOptions?.show?.event?.includes(event),
		);

	expect(notices).toHaveLength(1);
	expect(notices[0].displayName).toMatch(text);
});

const fieldsOf = (operation: string) => operations.find(({ name }) => name === operation).fields;

it('says when canceling emails the patient', () => {
	const notices = fieldsOf('booking.cancel').filter(({ type }) => type === 'notice');

	expect(notices.map(({ displayName }) => displayName)).toEqual([
		expect.stringMatching(/emails the patient if the booking's 'Notify Patient' is on/),
	]);
});

it.each(['letter.createMany', 'testResult.createMany'])(
	'says why %s is slow with an own key',
	(operation) => {
		const key = leaves(fieldsOf(operation)).find(({ path }) => path === 'options.idempotencyKey');

		expect(key.field.hint).toMatch(/one key for a whole request.*one at a time/);
	},
);
