import { SEED } from '../../sandbox/clinic';
import { byId, step } from '../support/steps';
import { NOBODYS, open } from './diary';

const { patients, bookings } = SEED;

describe.each([1, 2])('Expected Patient on version %d', (version) => {
	const attempt = (operation, id, options) => ({
		...step(`booking.${operation}`, {
			bookingId: byId(id),
			...(operation === 'update' && { updateFields: { status: 'arrived' } }),
			options: { expectedPatientId: byId(patients.sian), ...options },
		}),
		version,
	});

	it.each(['get', 'update', 'cancel'])(
		"guards %s, and hides another's booking",
		async (operation) => {
			const { run, add, writes } = await open();
			const told = async (id, options = {}) => {
				const { error } = await run(attempt(operation, id, options));
				return [error.name, error.message, error.description, error['httpCode']];
			};
			const unknown = await told(NOBODYS);

			expect(unknown[1]).toContain('The expected patient has no booking with this ID');
			for (const id of [bookings.coming, bookings.canceled, add({ patient_id: null })]) {
				expect(await told(id)).toEqual(unknown);
			}
			for (const blank of [byId(''), byId('={{ $json.nobody }}'), '={{ $json.nobody }}']) {
				expect((await told(bookings.next, { expectedPatientId: blank }))[1]).toContain(
					"'Expected Patient' is empty",
				);
			}
			expect(writes()).toEqual([]);
			expect((await run(attempt(operation, bookings.next, {}))).json).toMatchObject([
				{ id: bookings.next },
			]);
		},
	);

	it.each(['update', 'cancel'])(
		'lets no extra field of %s name another record',
		async (operation) => {
			const { run, writes } = await open();
			for (const extraFields of [
				{ booking_id: bookings.coming },
				{ id: bookings.coming },
				{ patient_id: patients.amara },
			]) {
				const { error } = await run(attempt(operation, bookings.next, { extraFields }));
				expect(error.message).toContain("while 'Expected Patient' is set");
			}
			expect(writes()).toEqual([]);
		},
	);
});
