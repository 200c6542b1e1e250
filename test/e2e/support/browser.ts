import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, selectors } from 'playwright-core';

import { LOOPBACK } from '../../../sandbox/ports';
import type { N8n } from './n8n';

function findChromium() {
	const onPath = (process.env.PATH ?? '').split(delimiter).map((dir) => join(dir, 'chromium'));
	const found = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
	if (!found) throw new Error('Install chromium, or set CHROMIUM to the path of a Chrome');
	return found;
}

/** A browser that can reach nothing but loopback. */
export const launchBrowser = () =>
	chromium.launch({
		executablePath: findChromium(),
		args: [`--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE ${LOOPBACK}`, '--disable-gpu'],
	});

/** A browser that is signed in to the editor. */
export async function openBrowser(n8n: N8n) {
	selectors.setTestIdAttribute('data-test-id');
	const browser = await launchBrowser();
	const context = await browser.newContext({
		baseURL: n8n.url,
		viewport: { width: 1400, height: 860 },
	});
	const cookies = n8n.cookie.split('; ').map((cookie) => cookie.split('='));
	await context.addCookies(cookies.map(([name, value]) => ({ name, value, url: n8n.url })));
	const page = await context.newPage();
	page.setDefaultTimeout(120_000);
	// The editor asks before it leaves a workflow that is not saved.
	page.on('dialog', (dialog) => dialog.accept());
	return { browser, page };
}
