import { Failure, settle } from '../../../shared/api/failure';
import { API } from '../../../shared/model/api';
import type { ListEndpoint } from '../../../shared/model/endpoint';
import type { TokenDetails } from '../../../shared/model/records/directory';
import { ASSUMPTIONS } from '../assumptions';
import type { Finding, Verdict } from '../finding';
import { checked } from '../finding';
import { subjectOf, usersOf } from '../needs';
import { judgeFields } from './fields';
import { filtersOf, judgeFilter } from './filters';
import {
	judgeMemberFields,
	judgeOrder,
	judgeOwners,
	judgePaging,
	judgeWindow,
	unlistable,
} from './lists';
import {
	judgeIdentity,
	judgeOneInvoice,
	judgePastHours,
	judgePayments,
	judgeTaskList,
} from './practice';
import type { Samples } from './samples';
import { LISTS } from './samples';
import { judgeScope, SCOPES } from './scopes';

const {
	clinic,
	fields,
	filters,
	laterRevision,
	order,
	owners,
	paging,
	pastAgenda,
	payments,
	scopes,
	windows,
} = ASSUMPTIONS;

/** Such as "start time from" or "patient". */
function inWords(filter: string): string {
	return filter.replace(/^is_|_ids?\b|\[]/g, '').replaceAll('_', ' ');
}

function checkList(samples: Samples, name: string, list: ListEndpoint): Array<Promise<Finding>> {
	const { windowDays, windowDaysForPatient } = list;
	const about = (suffix = ''): ReturnType<typeof subjectOf> => subjectOf(name + suffix, list);
	const judgeSample = async (): Promise<Verdict> => {
		const sample = await settle(async () => await samples.of(list));
		if (sample instanceof Failure) return unlistable(list, sample);
		const verdict = judgeFields(list, sample.records);
		const isOfMembers = list === API.listMembers.list && verdict.result !== 'fail';
		return isOfMembers ? await judgeMemberFields(samples, verdict) : verdict;
	};
	const checks = [checked(fields, judgeSample, about())];
	for (const filter of filtersOf(list)) {
		const subject = about(` by ${inWords(filter[0])}`);
		checks.push(checked(filters, async () => await judgeFilter(samples, list, filter), subject));
	}
	if (list.owners?.includes('patient_id'))
		checks.push(checked(owners, async () => await judgeOwners(samples, list), about()));
	if (windowDays)
		checks.push(
			checked(windows, async () => await judgeWindow(samples, list, windowDays), about()),
		);
	if (windowDaysForPatient) {
		const judge = async (): Promise<Verdict> =>
			await judgeWindow(samples, list, windowDaysForPatient, true);
		checks.push(checked(windows, judge, about(' of one patient')));
	}
	return checks;
}

/** Every check of the API that only reads. */
export async function checkByReading(samples: Samples, token: TokenDetails): Promise<Finding[]> {
	return await Promise.all([
		...SCOPES.map(
			async (name) =>
				await checked(scopes, async () => await judgeScope(samples, name, token.scopes), {
					name,
					affects: usersOf(name),
				}),
		),
		...LISTS.flatMap(([name, list]) => checkList(samples, name, list)),
		checked(paging, async () => await judgePaging(samples)),
		checked(order, async () => await judgeOrder(samples)),
		checked(clinic, async () => await judgeIdentity(samples, token.organization?.id)),
		checked(pastAgenda, async () => await judgePastHours(samples)),
		checked(payments, async () => await judgePayments(samples)),
		checked(
			laterRevision,
			async () => await judgeTaskList(samples),
			subjectOf('the list of tasks', API.tasks.list),
		),
		checked(laterRevision, async () => await judgeOneInvoice(samples), {
			name: 'one invoice',
			affects: 'Invoice > Get',
		}),
	]);
}
