import type { ClinicOptions } from '../../../sandbox/clinic';
import { groupsDuplicates } from './duplicates';
import { exportsPatient } from './export';
import { findsLeads } from './findLead';
import type { Rig } from './rig';
import { selectsPatients } from './select';
import { setsMembers } from './setMembers';

export const AWKWARD_CLINIC: ClinicOptions = {
	empty: true,
	rateLimits: false,
	quirks: { ignoreFilters: ['patient_id'] },
};

/** Each job on a practice that holds its traps, with the right results written out. */
export const PATIENT_JOBS: Array<[string, (rig: Rig) => Promise<unknown>]> = [
	['Patient > Select', selectsPatients],
	['Patient > Find Duplicates', groupsDuplicates],
	['Patient > Export', exportsPatient],
	['List Member > Set', setsMembers],
	['Lead > Find', findsLeads],
];
