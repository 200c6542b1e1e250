import { rowsOf, step } from '../../support/steps';
import { useClinic } from '../../support/useClinic';

it('stores 150 patients that arrive together, though the last waits 14 minutes', async () => {
	const { clinic, run, sent } = await useClinic();
	const create = (index) =>
		step('patient.create', { additionalFields: { firstName: 'Ada', lastName: `Test${index}` } });
	await Promise.all(rowsOf(150).map(({ index }) => run(create(index))));

	expect(sent('POST').map(({ status }) => status)).toEqual(Array(150).fill(201));
	expect(sent('POST').at(-1).at - sent('POST')[0].at).toBeGreaterThanOrEqual(14 * 60_000);
	expect(clinic.requests.filter(({ status }) => status === 429)).toEqual([]);
});
