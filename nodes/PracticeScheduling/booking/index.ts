import { operation } from '../../shared/actions/operation';
import { resource } from '../../shared/actions/resource';
import { write } from '../../shared/actions/writes';
import { present } from '../../shared/jobs/call';
import { rememberKey } from '../../shared/jobs/once/repeats';
import { API } from '../../shared/model/api';
import { alreadyCanceled, completeCancellation } from './cancellation';
import { completeChange } from './change';
import { checkChange, checkNewBooking } from './checks';
import { completeNewBooking } from './completion';
import { findEarlierBooking } from './earlierBooking';
import { checkExtraFields, readBooking } from './expectedPatient';
import { cancelFields, changeFields, createFields, getFields } from './fields';
import { findVisit } from './find';
import { importBookings } from './import';
import { listBookings } from './list';
import { bookingLock, changedDiaryLocks, newBookingLocks } from './locks';
import { isSlotGone } from './nextFreeSlot';
import { simplifyBooking } from './simplify';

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
			routing: write({
				endpoint: API.bookings.cancel,
				fields: cancelFields,
				check: checkExtraFields,
				complete: completeCancellation,
				locks: bookingLock,
				lastCheck: alreadyCanceled,
				simplify: simplifyBooking,
			}),
		},
		{
			name: 'Create',
			value: 'create',
			action: 'Create a booking',
			description:
				'Book a new appointment at a set London time or in the next free slot, or set a recall. It needs a patient and a service variant.',
			routing: write({
				endpoint: API.bookings.create,
				fields: createFields,
				check: checkNewBooking,
				complete: completeNewBooking,
				locks: newBookingLocks,
				findEarlier: findEarlierBooking,
				shouldChooseAgain: isSlotGone,
				async finish(call, { body }) {
					await rememberKey(call, body.id);
					return present(call, body);
				},
				simplify: simplifyBooking,
			}),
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
			routing: write({
				endpoint: API.bookings.update,
				fields: changeFields,
				check: checkChange,
				complete: completeChange,
				locks: bookingLock,
				moreLocks: changedDiaryLocks,
				simplify: simplifyBooking,
			}),
		},
	],
	default: 'getAll',
});
