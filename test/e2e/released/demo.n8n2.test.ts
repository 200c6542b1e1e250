import { fetchAndClose } from '../../../sandbox/loopback';
import { addRecentTakings } from '../../../sandbox/takings';
import type { TemplateRig } from '../support/templates';
import { withReleasedTemplate } from '../support/templates';

const EMAILS = 'emails-from-workflows';

/** What the notes tell the user to pick. */
const CHOICES = {
	'02-offer-canceled-slot.json': async ({ named, choose }: TemplateRig) => {
		const step = 'Get the waiting list';
		named(step).parameters.listId = await choose(step, 'searchLists', 'Waiting list');
	},
	'03-intake-form.json': async ({ named, choose }: TemplateRig) => {
		const step = 'Send the intake form';
		named(step).parameters.digitalFormId = await choose(step, 'searchForms', 'New patient intake');
	},
	'04-high-score-task.json': async ({ named, choose }: TemplateRig) => {
		const step = 'A form scores high';
		const digitalFormId = await choose(step, 'searchForms', 'Wellbeing check');
		Object.assign(named(step).parameters.filters, { digitalFormId });
	},
};

async function sectionOf({ clinic }: TemplateRig, id: string) {
	const page = await (await fetchAndClose(`${clinic.url}/sandbox`)).text();
	return page.split('<section id="').find((section) => section.startsWith(`${id}"`));
}

describe("the sandbox's page", () => {
	for (const [file, button, section, words] of [
		['01-visit-reminder.json', 'bring-forward', EMAILS, 'Your appointment on'],
		['02-offer-canceled-slot.json', 'cancel-booking', 'tasks', 'Offer this slot'],
		['03-intake-form.json', 'book', 'forms', 'New patient intake</td><td>Mr Yusuf Demir'],
		['04-high-score-task.json', 'complete-form', 'tasks', 'scored 18'],
		['05-no-show-follow-up.json', 'no-show', EMAILS, 'We missed you'],
		['09-overdue-invoice.json', 'invoice-overdue', 'tasks', 'Outstanding: 45.00 GBP'],
	]) {
		it.concurrent(
			`shows what ${file} did after the ${button} button`,
			withReleasedTemplate(file, async (rig) => {
				await CHOICES[file]?.(rig);
				const { handled } = await rig.activate();
				expect(await sectionOf(rig, section)).not.toContain(words);

				await fetchAndClose(`${rig.clinic.url}/sandbox/${button}`, { method: 'POST' });
				await handled(1);

				expect(await sectionOf(rig, section)).toContain(words);
			}),
		);
	}

	it.concurrent(
		'shows a weekly report that has rows',
		withReleasedTemplate('10-weekly-report.json', async (rig) => {
			addRecentTakings(rig.clinic);

			(await rig.n8n.run(rig.workflow)).succeeded();

			expect(await sectionOf(rig, EMAILS)).toMatch(/financial_summary\.csv[^]*,paid,18000/);
		}),
	);
});
