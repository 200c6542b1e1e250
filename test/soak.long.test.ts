import {
	expectEveryRowAccountedFor,
	secretsIn,
	SOAK_JOBS,
	spoilOneRequestInFive,
} from './support/soak';
import { useClinic } from './support/useClinic';

it('accounts for each of 2,000 writes through 20% faults, under the real limits', async () => {
	const { clinic, run } = await useClinic();
	spoilOneRequestInFive(clinic, 1);

	const outputs = [];
	for (const { what, rows } of SOAK_JOBS) {
		outputs.push(await run(what, { rows, settings: { onError: 'continueErrorOutput' } }));
	}

	expectEveryRowAccountedFor(clinic, outputs);
	expect(secretsIn(JSON.stringify(outputs), clinic)).toEqual([]);
});
