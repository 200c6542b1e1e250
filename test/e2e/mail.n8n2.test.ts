import { randomBytes } from 'node:crypto';

import { startMailCatcher } from '../../sandbox/mail';
import { fromRows, node, sharedN8n } from './support';

const n8n = sharedN8n();

it.each([
	['plain', 'Your visit'],
	['accented', `Zoë's visit costs £95 = paid_in_full? ${'A long line. '.repeat(12)}End`],
	['non-Latin', '予約の確認 🙂'.repeat(12)],
])('the mail catcher decodes %s mail from the Send Email node', async (_kind, words) => {
	const mail = await startMailCatcher();
	const report = randomBytes(5000);
	const parameters = {
		fromEmail: 'desk@example.com',
		toEmail: 'zoe@example.com',
		subject: words,
		emailFormat: 'both',
		text: `${words}\n\n.Second paragraph`,
		html: `<p class="a">${words}</p>`,
		options: { appendAttribution: false, attachments: 'data', bccEmail: 'copy@example.com' },
	};
	try {
		const credentials = { smtp: await n8n.createCredential(mail.credentials, 'smtp') };
		const send = node('emailSend', parameters, { typeVersion: 2.1, credentials });
		(
			await n8n.run(fromRows([{}], await n8n.filesNode({ 'week 1.pdf': report }), send))
		).succeeded();
	} finally {
		await mail.close();
	}

	expect(mail.messages).toMatchObject([
		{
			from: 'desk@example.com',
			to: ['zoe@example.com', 'copy@example.com'],
			subject: words,
			text: parameters.text,
			html: parameters.html,
			attachments: [{ fileName: 'week 1.pdf', contentType: 'application/pdf', content: report }],
		},
	]);
});
