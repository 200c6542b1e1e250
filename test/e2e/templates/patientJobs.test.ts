import { read, utils } from '@e965/xlsx';

import { SEED } from '../../../sandbox/clinic';
import { unzip } from '../../support/unzip';
import { inHours, refuse } from '../support/templateChecks';
import { SETTINGS, withTemplate } from '../support/templates';

const to = [SETTINGS.report_email];

it.concurrent(
	'emails the lapsed patients, or that there are none, or why there is no list',
	withTemplate('20-lapsed-patients.json', async (rig) => {
		const { n8n, clinic, mail, workflow } = rig;
		const run = async () => (await n8n.run(workflow)).succeeded();

		await run();
		const patient_id = clinic.act.addPatient({ first_name: '=1+1', last_name: 'Gone' }).id;
		const start_time = inHours(-400 * 24).replace(/T.*/, 'T12:00:00Z');
		clinic.act.addBooking({ patient_id, start_time, status: 'arrived' });
		await run();
		refuse(rig, '/v1/bookings');
		await run();

		expect(mail.messages).toMatchObject([
			{ to, text: expect.stringContaining('Nobody who may be contacted') },
			{ to, subject: 'Lapsed patients: 1' },
			{ to, text: expect.stringContaining('Not today') },
		]);
		const [sheet] = Object.values(read(mail.messages[1].attachments[0].content).Sheets);
		expect(utils.sheet_to_json(sheet)).toMatchObject([
			{ 'First name': '=1+1', 'Date of birth': '', 'Last seen': start_time.slice(0, 10) },
		]);
	}),
);

it.concurrent(
	"emails a patient's records to the practice alone, or why there are none",
	withTemplate('21-data-request.json', async ({ clinic, mail, activate }) => {
		const { handled, submit } = await activate();
		const sian = { 'Full name': 'Sian Pritchard', 'Date of birth': '12/06/1984' };

		expect(await submit(sian, { signedIn: false })).toBe(401);
		await submit({ ...sian, 'Date of birth': '13/06/1984' });
		await handled(1);
		await submit(sian);
		await handled(2);

		expect(mail.messages).toMatchObject([
			{ to, attachments: [], text: expect.stringMatching(/has all of these details\.\s*$/) },
			{ to, subject: 'Data request: ready to check' },
		]);
		const files = unzip(mail.messages[1].attachments[0].content).map(([, content]) => content);
		expect(files).toContainEqual(clinic.fileBytes(SEED.letters.clinic));
	}),
);
