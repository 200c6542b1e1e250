import { Failure, settle } from '../../shared/api/failure';
import type { Call } from '../../shared/jobs/call';
import { API } from '../../shared/model/api';
import { ownerIds } from '../../shared/model/owners';
import type { Booking } from '../../shared/model/records/scheduling';

interface Expectation {
	expectedPatientId?: string;
	extraFields?: object;
}

/** Extra Fields could otherwise name another booking, or hand this one to another patient. */
export function checkExtraFields(
	_: unknown,
	{ expectedPatientId, extraFields = {} }: Expectation,
): void {
	const key = Object.keys(extraFields).find((name) => /^(id$|booking|patient)/i.test(name));
	if (!expectedPatientId || !key) return;
	throw new Failure(
		`'Extra Fields (JSON)' cannot hold "${key}" while 'Expected Patient' is set`,
		'Remove it from the extra fields.',
	);
}

export function belongsTo(booking: Booking, patientId: string): boolean {
	const owners = ownerIds(booking, 'patient');
	return owners.length > 0 && owners.every((id) => id === patientId.toLowerCase());
}

/** Another patient's cannot be told from one that does not exist. */
async function readExpected({ api, ids, settings }: Call<object, Expectation>): Promise<Booking> {
	const { expectedPatientId } = settings;
	const read = async (): Promise<Booking> =>
		(await api.send({ endpoint: API.bookings.get, ids })).body;
	if (!expectedPatientId) return await read();

	const booking = await settle(read);
	if (booking instanceof Failure) {
		if (booking.status !== 404) throw booking;
	} else if (belongsTo(booking, expectedPatientId)) return booking;
	throw new Failure(
		'The expected patient has no booking with this ID',
		"Look up the patient's own bookings, and use the ID of one of those.",
		{ plain: 'The patient has no such booking.' },
	);
}

const bookingsOfCalls = new WeakMap<object, Promise<Booking>>();

/** The booking that the call names, read once however many steps need it. */
export async function readBooking(call: Call<object, Expectation>): Promise<Booking> {
	const booking = bookingsOfCalls.get(call) ?? readExpected(call);
	bookingsOfCalls.set(call, booking);
	return await booking;
}

/** For a dry run, in which the API does not show what has been done to the booking so far. */
export function assumeBooking(call: Call<object>, booking: Booking): void {
	bookingsOfCalls.set(call, Promise.resolve(booking));
}

/** For a write that can do without the booking, from a client that may not be allowed to read it. */
export async function readIfAllowed(call: Call<object, Expectation>): Promise<Booking | undefined> {
	const booking = await settle(async () => await readBooking(call));
	if (!(booking instanceof Failure)) return booking;
	if (booking.status === 403 && !call.settings.expectedPatientId) return undefined;
	throw booking;
}
