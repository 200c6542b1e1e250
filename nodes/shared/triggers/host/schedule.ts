import type { IPollFunctions, TriggerTime } from 'n8n-workflow';
import { toCronExpression } from 'n8n-workflow';

import { askN8n } from '../../api/failure';
import { DAY_MS } from '../../api/windows';

/** The most days between two times of a cron expression, to the nearest day, week, month or year. */
function gapDaysOf(cron: string): number {
	const fields = cron.split(/\s+/).slice(-4);
	const [hour, day, month, weekday] = fields.map((each) => (each.startsWith('*') ? '' : each));
	if (month) return 366;
	if (day) return 31;
	// A range, such as Monday to Friday, is taken to leave out a weekend.
	if (weekday) return weekday.includes('-') ? 3 : 7;
	return hour ? 1 : 0;
}

/** How long the trigger can go without a poll while it is on, by its Poll Times. */
export function pollGapMs(context: IPollFunctions): number {
	const { item = [] } = askN8n(() => context.getNodeParameter('pollTimes', {})) as {
		item?: TriggerTime[];
	};
	const gaps = item.map((time) => gapDaysOf(toCronExpression(time)));
	return gaps.length > 0 ? Math.min(...gaps) * DAY_MS : 0;
}
