import type { IDataObject, INode } from 'n8n-workflow';

import { fetchAndClose } from '../../../sandbox/loopback';
import { until } from '../../../sandbox/until';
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

type Login = { user: string; password: string };

/** Asks for a page of a form, or with a body submits it. */
export async function requestPage(url: string, login?: Login, body?: FormData) {
	const authorization = login && `Basic ${btoa(`${login.user}:${login.password}`)}`;
	const response = await fetchAndClose(url, {
		method: body ? 'POST' : 'GET',
		headers: { 'user-agent': BROWSER, ...(authorization && { authorization }) },
		body,
	});
	return { status: response.status, text: await response.text() };
}

export const formUrl = (n8n: N8n, form: INode) =>
	`${n8n.url}/form/${(form.parameters.options as IDataObject).path}`;

/** What is sent from a page on which nothing was filled in. */
export function noAnswers() {
	const body = new FormData();
	body.append('field-0', '[]');
	return body;
}

async function submitNextPage(url: string, login?: Login) {
	const statusUrl = new URL(url);
	statusUrl.pathname += '/n8n-execution-status';
	const status = await until('the next page', async () => {
		const { text } = await requestPage(String(statusUrl));
		return !['new', 'running'].includes(text) && text;
	});
	if (status === 'form-waiting') await requestPage(url, login, noAnswers());
}

/** Fills in a published form trigger and submits any second page. Gives the first answer's status. */
export async function submitForm(n8n: N8n, form: INode, answers: Answers, login?: Login) {
	const { status, text } = await requestPage(formUrl(n8n, form), login, formData(form, answers));
	if (text.includes('formWaitingUrl')) await submitNextPage(JSON.parse(text).formWaitingUrl, login);
	return status;
}
