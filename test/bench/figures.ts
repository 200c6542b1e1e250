import type { Clinic } from '../../sandbox/clinic';
import { addDays, londonDate, londonTime, stamp } from '../../sandbox/clinic/time';
import { step } from '../support/steps';

const to = addDays(londonDate(Date.now()), -1);
const from = addDays(to, -30);

/** An invoice for each attended visit. One in 20 is unpaid, and one in 100 refunded. */
function addBilling({ act, data }: Clinic) {
	const attended = data.bookings.all().filter(({ status }) => status === 'arrived');
	attended.forEach(({ id, start_time: created_at }, index) => {
		const invoice = act.addInvoice({ booking_ids: [id], created_at });
		if (index % 20 === 0) return;
		const payment = act.addPayment({ invoice_id: invoice.id, created_at });
		if (index % 100 === 1) act.refundPayment(payment.id, { succeeded_at: created_at });
	});
}

function fewestRequests({ data }: Clinic) {
	const [start, end] = [from, addDays(to, 1)].map((day) => stamp(londonTime(day)));
	const visits = data.bookings
		.all()
		.filter((each) => each.start_time >= start && each.start_time < end);
	const lists = [visits.length, data.invoices.size, data.payments.size, data.clinicians.size];
	const agendas = data.clinicians.size;
	return lists.reduce((sum, records) => sum + Math.ceil(records / 100), agendas);
}

/** The last 31 days, in a practice that has billed all its five years of visits. */
export const monthsFigures = {
	name: 'Figures',
	step: step('report.figures', { from, to }),
	prepare: addBilling,
	fewestRequests,
};
