import { once } from 'node:events';
import type { ServerResponse } from 'node:http';

import { BinaryDataService, RoutingNode } from 'n8n-core';

import { LoopbackServer } from '../../../sandbox/loopback';
import { nodeTypes, PACKAGE } from '../../support/nodeTypes';
import { byId, step } from '../../support/steps';
import { useClinic } from '../../support/useClinic';

const TEXT = 'Dear Doctor, all is well.';
const HEADERS = { 'content-type': 'text/plain', 'content-length': TEXT.length };
type Answer = (response: ServerResponse) => void;

const whole: Answer = (response) => response.writeHead(200, HEADERS).end(TEXT);
const half: Answer = (response) => response.writeHead(200, HEADERS).write(TEXT.slice(0, 9));
const cutOff: Answer = (response) =>
	response.writeHead(200, HEADERS).write(TEXT.slice(0, 9), () => response.destroy());
const unavailable: Answer = (response) => response.writeHead(503).end('Busy');

const closers: Array<() => unknown> = [];
afterEach(async () => {
	for (const close of closers.splice(0)) await close();
	jest.restoreAllMocks();
});

/** A letter whose file host gives these answers in turn, and then the last again. */
async function useLetter(...answers: Answer[]) {
	const { clinic, clock, run } = await useClinic();
	const responses: ServerResponse[] = [];
	const host = new LoopbackServer(0, (_, response) => {
		(answers[responses.length] ?? answers.at(-1))(response);
		responses.push(response);
	});
	await host.start();
	closers.push(() => host.stop());

	const download_url = `${host.origin}/a?signature=s3`;
	clinic.faults.add({ kind: 'reply', status: 200, body: { download_url } });
	const letterId = byId(clinic.data.letters.all()[0].id);
	return { clock, responses, download: () => run(step('letter.download', { letterId })) };
}

const textOf = ({ items }) => Buffer.from(items[0].binary.data.data, 'base64').toString();
const spyOnStore = () => jest.spyOn(BinaryDataService.prototype, 'store');

it('hands a file to n8n before all of it has come, and without its signed link', async () => {
	const { clock, responses, download } = await useLetter(half);
	const store = spyOnStore();
	const running = download();
	await clock.until(() => store.mock.calls.length === 1);
	responses[0].end(TEXT.slice(9));
	const result = await running;

	expect(textOf(result)).toBe(TEXT);
	expect(JSON.stringify(result.items[0].binary)).not.toContain('signature');
});

it('starts again after a fault or a file that breaks off', async () => {
	const { responses, download } = await useLetter(unavailable, cutOff, whole);

	expect(textOf(await download())).toBe(TEXT);
	expect(responses).toHaveLength(3);
});

it('never outputs part of a file', async () => {
	const { error, items } = await (await useLetter(cutOff)).download();

	expect(error.message).toContain('was lost');
	expect(items).toEqual([]);
});

it('hangs up on a reply that it does not read', async () => {
	const endless: Answer = (response) => response.writeHead(404).write('Not');
	const { clock, responses, download } = await useLetter(endless);

	expect((await download()).error.message).toContain('HTTP 404');
	await clock.until(() => responses[0].destroyed);
});

it('starts again when a file stalls', async () => {
	const { clock, download } = await useLetter(half, whole);
	const store = spyOnStore();
	const running = download();
	await clock.until(() => store.mock.calls.length === 1);
	clock.advance(301_000);

	expect(textOf(await running)).toBe(TEXT);
});

it('hangs up when the execution is canceled', async () => {
	// As n8n's server does. Without it, the engine gives a routed read no cancel signal.
	const type = nodeTypes.getByNameAndVersion(`${PACKAGE}.practiceRecords`);
	type.execute = function () {
		return new RoutingNode(this, type).runNode();
	};
	closers.push(() => delete type.execute);
	const { clock, responses, download } = await useLetter(half);
	const store = spyOnStore();
	const running = download();
	await clock.until(() => store.mock.calls.length === 1);
	running.cancel();
	await once(responses[0], 'close');

	expect((await running).run.status).toBe('canceled');
	expect(responses).toHaveLength(1);
});

it("reports n8n's failure to store the file, and does not fetch it again", async () => {
	const { responses, download } = await useLetter(whole);
	spyOnStore().mockRejectedValue(new Error('The disk is full'));

	expect((await download()).error.message).toContain('The disk is full');
	expect(responses).toHaveLength(1);
});
