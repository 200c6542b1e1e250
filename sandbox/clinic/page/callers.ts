import { fetchAndClose } from '../../loopback';
import type { Act } from '../act';
import { nextFreeSlot } from '../practice/diary';
import { displayName } from '../practice/people';
import type { Practice } from '../practice/practice';
import type { Patient } from '../store/rows';
import { DAY, HOUR, londonDate, stamp } from '../time';
import type { Happening } from './happenings';
import { shownTime } from './wording';

/** What a patient sends to a template's webhook. */
interface Call {
	path: string;
	patient: Patient;
	body: object;
}

const ANSWER_MS = 60_000;

async function answerTo(
	{ path, body }: Call,
	{ settings: { webhooks } }: Practice,
): Promise<string> {
	if (!webhooks) return 'There is no n8n to answer';
	const response = await fetchAndClose(`${webhooks.url}/${path}`, {
		method: 'POST',
		headers: {
			authorization: `Basic ${btoa(`${webhooks.user}:${webhooks.password}`)}`,
			'content-type': 'application/json',
		},
		body: JSON.stringify(body),
		signal: AbortSignal.timeout(ANSWER_MS),
	});
	const answer = await response.text();
	return response.status === 404
		? 'Nobody answered, so publish the template first'
		: `n8n answered ${answer}`;
}

const calling = (label: string, prepare: (act: Act, practice: Practice) => Call): Happening => ({
	label,
	async happen(act, practice) {
		const call = prepare(act, practice);
		const answer = await answerTo(call, practice).catch(() => 'n8n did not answer');
		return { record: call.patient, whom: `${displayName(call.patient)}: ${answer}` };
	},
});

const identityOf = (patient: Patient): object => ({
	name: displayName(patient),
	date_of_birth: patient.date_of_birth,
	phone: patient.mobile,
});

function bookByPhone(_act: Act, practice: Practice): Call {
	const { data, ids, now } = practice;
	const patient = data.patients.need(ids.patients.amara);
	const variant = data.serviceVariants.need(ids.variants.consultation);
	const slot = nextFreeSlot(practice, variant, ids.clinicians.okafor, londonDate(now() + 7 * DAY));
	const visit = {
		variant: variant.description,
		clinician: data.clinicians.need(ids.clinicians.okafor).last_name,
		start_time: shownTime(slot?.start ?? null),
	};
	return {
		path: 'receptionist',
		patient,
		body: { ...identityOf(patient), action: 'book', ...visit },
	};
}

function askForNextVisit(_act: Act, { data, ids }: Practice): Call {
	const patient = data.patients.need(ids.patients.margaret);
	const chat = { conversation_id: 'demo', message: 'When is my next visit?' };
	return { path: 'ai-receptionist', patient, body: { ...identityOf(patient), ...chat } };
}

/** From a new patient each time, since a second YES confirms nothing. */
function textYes(act: Act, { now }: Practice): Call {
	const created_at = stamp(now() - 30 * DAY);
	const patient = act.addPatient({ created_at });
	const start_time = stamp(now() + 40 * HOUR);
	act.addBooking({ patient_id: patient.id, status: 'unconfirmed', start_time, created_at });
	return { path: 'text-reply', patient, body: { from: patient.mobile, text: 'YES' } };
}

/** What a phone, chat or text system passes on to n8n. */
export const CALLS: Record<string, Happening> = {
	'phone-to-book': calling('Phone the receptionist to book a visit', bookByPhone),
	'ask-ai': calling('Ask the AI receptionist for the next visit', askForNextVisit),
	'text-yes': calling('Text YES for an unconfirmed visit', textYes),
};
