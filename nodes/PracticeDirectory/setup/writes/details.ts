import { randomUUID } from 'node:crypto';
import type { IDataObject } from 'n8n-workflow';

import { Failure, settle } from '../../../shared/api/failure';
import { API } from '../../../shared/model/api';
import { asSent, pick } from '../../../shared/model/shape';
import { ASSUMPTIONS } from '../assumptions';
import type { Verdict } from '../finding';
import { fail, isRefusal, listOf, pass, unknown } from '../finding';
import { needed, readBack } from './readBack';
import type { Trial } from './trial';

/** Two values for each detail, so that one differs from the patient's. The numbers reach nobody. */
const INVENTED: Record<string, unknown[]> = {
	title: ['Dr', 'Mr'],
	sex: ['other', 'female'],
	address_line_1: ['1 Check Street', '2 Check Street'],
	address_line_2: ['Flat 1', 'Flat 2'],
	city: ['Checkton', 'Checkham'],
	county: ['Checkshire', 'Checkland'],
	postcode: ['ZZ99 3CZ', 'ZZ99 3VZ'],
	country_code: ['GB'],
	mobile: ['07700900998', '07700900999'],
	mobile_country_dial_code: ['GB'],
	phone: ['02079460998', '02079460999'],
	phone_country_dial_code: ['GB'],
	is_opted_out_of_sms: [true, false],
};

/** No update sends them, but one that wipes what it is not sent would take them too. */
const IDENTITY = ['first_name', 'last_name', 'date_of_birth', 'email', 'nhs_number'];
const DETAILS = [...Object.keys(INVENTED), ...IDENTITY];

async function update(trial: Trial, body?: IDataObject): Promise<IDataObject> {
	const ids = { patient_id: trial.patientId };
	if (body) await trial.write({ endpoint: API.patients.update, ids, body });
	return asSent(await trial.read({ endpoint: API.patients.get, ids }));
}

async function judgeUpdates(trial: Trial): Promise<Verdict> {
	const before = await update(trial);
	if (!before.city) return unknown('The test patient has no city to clear. Give them one.');
	const after = await settle(async () => await update(trial, { city: null }));
	if (isRefusal(after)) return fail('The API refused to clear a field.');
	const { city, ...rest } = needed(after);
	const original = asSent(trial.setting.patient);
	const changed = DETAILS.filter(
		(key) => key in rest && rest[key] !== (IDENTITY.includes(key) ? original : before)[key],
	);
	if (changed.length > 0)
		return fail(`An update changed what it was not sent: ${listOf(changed)}.`);
	return city ? fail('A cleared field kept its value.') : pass('An update changed only its field.');
}

async function checkRefusals(trial: Trial): Promise<void> {
	const request = {
		endpoint: API.patients.update,
		ids: { patient_id: trial.patientId },
		body: { city: 'Checkton', made_up_field: true },
		idempotencyKey: randomUUID(),
	};
	const first = await settle(async () => await trial.write(request));
	await trial.check(ASSUMPTIONS.unknownFields, () => {
		if (isRefusal(first)) return pass('The API refused a made-up field.');
		needed(first);
		return fail('The API accepted a made-up field.');
	});
	await trial.check(ASSUMPTIONS.refusals, async () => {
		if (!isRefusal(first)) needed(first);
		const again = isRefusal(first) && (await settle(async () => await trial.write(request)));
		if (!(again instanceof Failure))
			return unknown('The API refused nothing, so nothing was seen.');
		if (!isRefusal(again)) throw again;
		return pass(`The API ${again.isReplay ? 'remembers' : 'forgets'} a refusal. Either suits.`);
	});
}

/** It sends only what differs, and then every detail, in case an update wipes what it is not sent. */
async function restore(trial: Trial, stored: IDataObject): Promise<void> {
	const byHand = "put the test patient's details right";
	const all = DETAILS.filter((key) => key in stored);
	const differing = (record: object): string[] =>
		all.filter((key) => asSent(record)[key] !== stored[key]);
	let keys = differing(await settle(async () => await update(trial)));
	for (let tries = 0; tries < 2 && keys.length > 0; tries++) {
		const ids = { patient_id: trial.patientId };
		const request = { endpoint: API.patients.update, ids, body: pick(stored, ...keys) };
		const restored = await trial.undo(request, byHand);
		keys = restored && differing(restored).length > 0 ? all : [];
	}
	if (keys.length > 0) trial.askToUndo(byHand);
}

export async function checkDetails(trial: Trial): Promise<void> {
	const stored = asSent(trial.setting.patient);
	const changes = Object.fromEntries(
		Object.entries(INVENTED).map(([key, values]) => [
			key,
			values.find((value) => value !== stored[key]) ?? values[0],
		]),
	) as IDataObject;
	try {
		await trial.checkWritten(
			'patients',
			API.patients.update,
			async () => await readBack(changes, async () => await update(trial, changes)),
		);
		await trial.check(ASSUMPTIONS.updates, async () => await judgeUpdates(trial));
		await checkRefusals(trial);
	} finally {
		await restore(trial, stored);
	}
}
