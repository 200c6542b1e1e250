import { Failure, settle } from '../../../shared/api/failure';
import { API } from '../../../shared/model/api';
import { RECEIVED_STATUSES } from '../../../shared/model/payments';
import { agendaItem } from '../../../shared/model/records/scheduling';
import { agendaKind } from '../../../shared/model/visits';
import type { Verdict } from '../finding';
import { fail, isRefusal, listOf, pass, TOO_FEW, unknown } from '../finding';
import type { Samples } from './samples';
import { dayIn, idsOf } from './samples';

const UNRECEIVED_STATUSES = ['canceled', 'failed', 'pending', 'refunded', 'scheduled'];
const CODE = /^[a-z_]{1,30}$/;

export async function judgeIdentity({ api }: Samples, inToken?: string): Promise<Verdict> {
	if (!inToken) return pass('The API names no practice, so all credentials take turns together.');
	const { body } = await api.send({ endpoint: API.organizations.own });
	return body.id === inToken
		? pass('The token names the practice itself, so all its credentials take turns together.')
		: fail('The token names another organization than the practice.');
}

export async function judgePayments(samples: Samples): Promise<Verdict> {
	const { records } = await samples.of(API.payments.list);
	const statuses = records.flatMap(({ status, paid_at }) =>
		paid_at && typeof status === 'string' ? [status] : [],
	);
	const strange = statuses
		.filter((each) => ![...RECEIVED_STATUSES, ...UNRECEIVED_STATUSES].includes(each))
		.map((each) => (CODE.test(each) ? `"${each}"` : 'one that is not a code'));
	const found = `Payments with a date have statuses that do not count as received: ${listOf(new Set(strange))}.`;
	if (!statuses.some((each) => RECEIVED_STATUSES.includes(each)))
		return strange.length > 0 ? fail(found) : TOO_FEW;
	return strange.length > 0
		? unknown(`${found} Look in the practice software whether that is right.`)
		: pass('Money received has a status that the nodes know.');
}

export async function judgePastHours(samples: Samples): Promise<Verdict> {
	const { query, isUnasked } = await samples.of(API.agenda.list);
	if (isUnasked) return TOO_FEW;
	const lastWeek = { query: { ...query, start_date: dayIn(-7), end_date: dayIn(-1) } };
	const past = await settle(async () => await samples.read(API.agenda.list, lastWeek));
	if (isRefusal(past)) return fail("The API refused to show last week's agenda.");
	if (past instanceof Failure) throw past;
	const hours = past.records.filter((item) => agendaKind(agendaItem(item) ?? {}) === 'hours');
	return hours.some(({ end_time }) => Date.parse(end_time as string) < Date.parse(dayIn(0)))
		? pass("The agenda shows last week's hours.")
		: unknown(
				"One clinician's agenda showed no hours for last week. Run Report > Figures for it, and see that those who worked have open hours.",
			);
}

async function judgePresence(request: () => Promise<unknown>): Promise<Verdict> {
	const reply = await settle(request);
	if (!(reply instanceof Failure)) return pass("This practice's API has it.");
	if (reply.status === 404 || reply.status === 405) return fail("This practice's API lacks it.");
	throw reply;
}

export async function judgeTaskList(samples: Samples): Promise<Verdict> {
	return await judgePresence(async () => await samples.of(API.tasks.list));
}

export async function judgeOneInvoice(samples: Samples): Promise<Verdict> {
	const [invoice_id] = idsOf((await samples.of(API.invoices.list)).records);
	if (!invoice_id) return TOO_FEW;
	const request = { endpoint: API.invoices.get, ids: { invoice_id } };
	return await judgePresence(async () => await samples.api.send(request));
}
