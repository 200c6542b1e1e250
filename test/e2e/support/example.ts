import { BOOK, TASK } from '../../../sandbox/example';
import type { Execution } from './execution';

/** Checks a run of the workflow that `npm start` opens with, and returns what it made. */
export function expectExampleDone(run: Execution) {
	const [booking] = run.succeeded().json(BOOK);
	const [task] = run.json(TASK);

	expect(booking).toMatchObject({ id: expect.any(String), start_time: expect.any(String) });
	expect(task.content).toContain(booking.start_time_london);
	return { booking, task };
}
