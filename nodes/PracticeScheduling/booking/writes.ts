import type { Declaration } from '../../shared/actions/operation';
import type { Field } from '../../shared/fields/field';
import type { CallOf } from '../../shared/jobs/call';
import { present } from '../../shared/jobs/call';
import { rememberKey } from '../../shared/jobs/once/repeats';
import type { OneWrite } from '../../shared/jobs/oneWrite';
import { API } from '../../shared/model/api';
import type { Endpoint } from '../../shared/model/endpoint';
import type { Booking } from '../../shared/model/records/scheduling';
import { alreadyCanceled, completeCancellation } from './cancellation';
import { completeChange } from './change';
import { checkChange, checkNewBooking } from './checks';
import { completeNewBooking } from './completion';
import { findEarlierBooking } from './earlierBooking';
import { checkExtraFields } from './expectedPatient';
import { cancelFields, changeFields, createFields } from './fields';
import { bookingLock, changedDiaryLocks, newBookingLocks } from './locks';
import { isSlotGone } from './nextFreeSlot';
import { simplifyBooking } from './simplify';

// Create, Update and Cancel. Create Series and Clear Diary make the same writes, several to an item.

type BookingWrite<F extends Field[]> = Declaration<F, Booking> &
	OneWrite<CallOf<F>, Booking> & { endpoint: Endpoint<Booking> };

export const bookingCreation: BookingWrite<typeof createFields> = {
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
};

export const bookingChange: BookingWrite<typeof changeFields> = {
	endpoint: API.bookings.update,
	fields: changeFields,
	check: checkChange,
	complete: completeChange,
	locks: bookingLock,
	moreLocks: changedDiaryLocks,
	simplify: simplifyBooking,
};

export const bookingCancellation: BookingWrite<typeof cancelFields> = {
	endpoint: API.bookings.cancel,
	fields: cancelFields,
	check: checkExtraFields,
	complete: completeCancellation,
	locks: bookingLock,
	lastCheck: alreadyCanceled,
	simplify: simplifyBooking,
};
