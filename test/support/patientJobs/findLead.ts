import { step } from '../steps';
import type { Rig } from './rig';
import { CONTINUE } from './rig';

export async function findsLeads({ clinic, run }: Rig) {
	const lead = (first_name: string, email: string | null, mobile: string | null, more = {}) =>
		clinic.act.addLead({ first_name, email, mobile, ...more });
	for (let count = 0; count < 150; count++) lead('Other', `other${count}@example.com`, null);
	lead('Ann', 'Ann@Example.com ', '07700900001', { phone: '02079460001' });
	lead('Bob', 'bob@example.com', null);
	lead('Mother', 'home@example.com', '07700900002');
	lead('Daughter', 'home@example.com', '07700900003');
	lead('Blank', null, null);
	const found = (first_name: string, unmatched_details = []) => ({
		match: 'found',
		first_name,
		unmatched_details,
	});
	const cases: Array<[string, string | number, object]> = [
		['ann@example.com', '', found('Ann')],
		['nobody@example.com', '', { match: 'none', match_count: 0, similar_count: 0 }],
		['', 7700900001, found('Ann')],
		['', '+44 20 7946 0001', found('Ann')],
		['bob@example.com', '07700 900009', found('Bob', ['phone_number'])],
		['home@example.com', '', { match: 'ambiguous', match_count: 2 }],
		['home@example.com', '07700 900003', found('Daughter')],
		['husband@example.com', '07700 900001', { match: 'none', similar_count: 1 }],
		['', '', { error: expect.stringContaining('nothing to find the lead by') }],
	];
	const rows = cases.map(([email, phone]) => ({ email, phone }));
	const parameters = { email: '={{ $json.email }}', phoneNumber: '={{ $json.phone }}' };

	const { json, items } = await run(step('lead.find', parameters), rows, CONTINUE);

	expect(json).toMatchObject(cases.map(([, , expected]) => expected));
	expect(json[5]).not.toHaveProperty('id');
	expect(items.map(({ pairedItem }) => pairedItem)).toEqual(rows.map((_, item) => ({ item })));
	expect(clinic.requests.filter(({ path }) => path === '/v1/leads')).toHaveLength(2);

	const strict = step('lead.find', { ...parameters, failUnlessFound: true });
	expect((await run(strict, rows.slice(0, 2))).error.message).toBe(
		'No lead has these details (item 2)',
	);
}
