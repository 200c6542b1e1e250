import { operation } from '../../shared/actions/operation';
import { resource } from '../../shared/actions/resource';
import { write } from '../../shared/actions/writes';
import { present } from '../../shared/jobs/call';
import { API } from '../../shared/model/api';
import { clearDiary } from './clearDiary';
import { readBooking } from './expectedPatient';
import { getFields } from './fields';
import { findVisit } from './find';
import { importBookings } from './import';
import { listBookings } from './list';
import { createSeries } from './series';
import { simplifyBooking } from './simplify';
import { bookingCancellation, bookingChange, bookingCreation } from './writes';

export const booking = resource('booking', {
	displayName: 'Operation',
	name: 'operation',
	type: 'options',
	noDataExpression: true,
	options: [
		{
			name: 'Cancel',
			value: 'cancel',
			action: 'Cancel a booking',
			description:
				"Cancel an appointment or a recall, given the booking's ID. It cannot be undone. To move an appointment, use Update.",
			routing: write(bookingCancellation),
		},
		{
			name: 'Clear Diary',
			value: 'clearDiary',
			action: 'Clear diary for days off',
			description:
				"Block a clinician's days off, and move each appointment in them to the next free time, give it to a colleague or cancel it. It needs the clinician and the days.",
			routing: clearDiary,
		},
		{
			name: 'Create',
			value: 'create',
			action: 'Create a booking',
			description:
				'Book a new appointment at a set London time or in the next free slot, or set a recall. It needs a patient and a service variant.',
			routing: write(bookingCreation),
		},
		{
			name: 'Create Series',
			value: 'createSeries',
			action: 'Create a series of bookings',
			description:
				'Book a course of appointments at the same London time, such as six a week apart. All are checked before any is booked. It needs a patient and a service variant.',
			routing: createSeries,
		},
		{
			name: 'Find',
			value: 'find',
			action: 'Find next or last visit',
			description:
				"Find a patient's next or last appointment, never a canceled one. It needs only the patient, and gives the booking ID for moving or canceling.",
			routing: findVisit,
		},
		{
			name: 'Get',
			value: 'get',
			action: 'Get a booking',
			description: 'Look up one appointment or recall whose booking ID you have',
			routing: operation({
				endpoint: API.bookings.get,
				fields: getFields,
				run: async (call) => [present(call, await readBooking(call))],
				simplify: simplifyBooking,
			}),
		},
		{
			name: 'Get Many',
			value: 'getAll',
			action: 'Get many bookings',
			description:
				'List many appointments that start between two dates, or recalls. Canceled ones are included unless statuses are chosen.',
			routing: listBookings,
		},
		{
			name: 'Import',
			value: 'import',
			action: 'Import bookings from a sheet',
			description:
				'Book the visits of a spreadsheet or CSV that are not yet in the diary, and report on every row',
			routing: importBookings,
		},
		{
			name: 'Update',
			value: 'update',
			action: 'Update a booking',
			description:
				"Move an appointment to a new London time, or change its status or details. It needs the booking's ID and at least one change.",
			routing: write(bookingChange),
		},
	],
	default: 'getAll',
});
