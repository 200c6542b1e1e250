import type { Mail } from '../../mail';
import type { Attachment } from '../../mime';
import type { Practice } from '../practice/practice';
import { latest, markup, PAGE_PATH, table, type Markup, type Section } from './markup';
import { inWords, patientName, shownTime, textOf } from './wording';

const PREVIEW_BYTES = 4000;

function attachment({ fileName, contentType, content }: Attachment, path: string): Markup {
	const more = content.length > PREVIEW_BYTES ? '…' : '';
	const preview =
		contentType.startsWith('text/') && contentType !== 'text/html'
			? markup`<pre>${content.subarray(0, PREVIEW_BYTES).toString()}${more}</pre>`
			: null;
	return markup`<p>Attached: <a href="${path}">${fileName || 'a file'}</a> (${content.length} bytes)</p>${preview}`;
}

function email({ subject, from, to, text, html, attachments }: Mail, number: number): Markup {
	return markup`<article>
<h3>${subject}</h3>
<p>From ${from} to ${to.join(', ')}</p>
<pre>${text.trim() || textOf(html)}</pre>
${attachments.map((file, position) => attachment(file, `${PAGE_PATH}/attachments/${number}/${position}`))}
</article>`;
}

export function emailSections(practice: Practice): Section[] {
	const caught = [...practice.settings.caughtMail.entries()];
	return [
		{
			title: 'Emails from workflows',
			content: caught.length
				? latest(caught, (shown) => shown.map(([number, mail]) => email(mail, number)))
				: markup`<p>None yet.</p>`,
		},
		{
			title: 'Emails from the practice software',
			content: latest(practice.sentEmails, (shown) =>
				table(
					['About', 'Patient', 'To', 'Sent'],
					shown.map(({ kind, patient_id, to, at }) => [
						inWords(kind),
						patientName(practice, patient_id),
						to,
						shownTime(at),
					]),
				),
			),
		},
	];
}
