import type { IDataObject, INode } from 'n8n-workflow';

import { fetchAndClose } from '../../../sandbox/loopback';
import type { N8n } from './n8n';

const BROWSER = 'Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0';

/** A form's answers by label. Ticked boxes are an array of their texts. */
export type Answers = Record<string, string | string[] | File | File[]>;

function formData(form: INode, answers: Answers) {
	const body = new FormData();
	const { values } = form.parameters.formFields as { values: IDataObject[] };
	values.forEach(({ fieldLabel, fieldType }, index) => {
		const answer = answers[String(fieldLabel)];
		const parts = fieldType === 'checkbox' ? [JSON.stringify(answer ?? [])] : [answer ?? ''].flat();
		for (const part of parts) body.append(`field-${index}`, part);
	});
	return body;
}

/** Fills in a published form trigger, and gives the status of n8n's answer. */
export async function submitForm(
	n8n: N8n,
	form: INode,
	answers: Answers,
	login?: { user: string; password: string },
) {
	const { path } = form.parameters.options as IDataObject;
	const authorization = login && `Basic ${btoa(`${login.user}:${login.password}`)}`;
	const response = await fetchAndClose(`${n8n.url}/form/${path}`, {
		method: 'POST',
		headers: { 'user-agent': BROWSER, ...(authorization && { authorization }) },
		body: formData(form, answers),
	});
	await response.text();
	return response.status;
}
