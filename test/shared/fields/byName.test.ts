import { nameKey } from '../../../nodes/shared/values/names';
import { SEED } from '../../../sandbox/clinic';
import { seedIds } from '../../../sandbox/clinic/seed/ids';
import { leaves } from '../../support/catalog';
import { packageNodes } from '../../support/nodeTypes';
import { byId, byName, rowsOf, step, taskStep } from '../../support/steps';
import { useClinic } from '../../support/useClinic';
import { useTriggers } from '../triggers/useTriggers';

const CONTINUE = { onError: 'continueRegularOutput' } as const;
const fromRow = byName('={{ $json.name }}');
const named = (...names) => names.map((name) => ({ name }));

it.each([
	['Søren Łukasz', 'soren lukasz', true],
	['Nguyễn', 'NGUYEN', true],
	['Baxter-Hale', 'baxter hale', true],
	['Filler 1.5 ml', 'Filler 15 ml', false],
	['Ages 1-2', 'Ages 12', false],
	['Ages 18+', 'Ages 18', false],
	['कमल', 'कमला', false],
])('takes %j and %j for the same name: %s', (one, other, isSame) => {
	expect(nameKey(one) === nameKey(other)).toBe(isSame);
});

describe('By Name', () => {
	it.each([
		['clinician', 'clinicianId', 'okafor', SEED.clinicians.okafor],
		['clinician', 'clinicianId', ' Prof.  NGOZI Okafor ', SEED.clinicians.okafor],
		['clinician', 'clinicianId', 'Lindqvist, Dr Érik', SEED.clinicians.lindqvist],
		['service', 'serviceId', 'follow up', SEED.services.followUp],
		['location', 'locationId', 'RICHMOND', SEED.locations.richmond],
		['staffMember', 'staffMemberId', 'Mrs Marsh', SEED.staffMembers.reception],
		['form', 'formId', 'wellbeing check', SEED.forms.scored],
		['list', 'listId', 'waitinglist', SEED.lists.waiting],
		['insuranceCompany', 'insuranceCompanyId', 'meridian mutual', SEED.insuranceCompanies.meridian],
		['alternativePayor', 'alternativePayorId', 'finch&rowe', SEED.alternativePayors.solicitors],
	])('finds the %s for %s %j', async (resource, parameter, name, id) => {
		const { run } = await useClinic();
		const get = step(`${resource}.get`, { [parameter]: byName(name) });

		expect((await run(get)).json).toMatchObject([{ id }]);
		expect((await run(get)).json).toMatchObject([{ id }]);
	});

	it('is offered wherever one of those records is picked, triggers included', () => {
		const listable =
			/^search(Clinicians|Service|Locations|Staff|Forms|Lists|LeadStages|Insur|Altern)/;
		const locators = packageNodes
			.flatMap(({ description }) => leaves(description.properties))
			.filter(({ field }) => listable.test(field.modes?.[0].typeOptions?.searchListMethod ?? ''));

		expect(
			new Set(locators.map(({ field }) => field.modes.map(({ name }) => name).join())),
		).toEqual(new Set(['list,name,id']));
	});

	it.each(['Okafo', 'Ngozi', 'N Okafor', 'Dr'])(
		'refuses the near miss %j with the names that there are',
		async (name) => {
			const { run } = await useClinic();
			const { error } = await run(step('clinician.get', { clinicianId: byName(name) }));

			expect(error.message).toContain("'Clinician' matches no clinician");
			expect(error.message).toMatch(/Erik Lindqvist.+Ngozi Okafor.+Leila Rahman/);
		},
	);

	it('refuses a surname that two share, whatever the title', async () => {
		const { clinic, run } = await useClinic();
		clinic.act.insert('clinicians', { title: 'Mr', first_name: 'Emeka', last_name: 'Okafor' });
		const { error } = await run(step('clinician.get', { clinicianId: byName('Dr Okafor') }));

		expect(error.message).toContain('matches more than one clinician');
		expect(error.message).toMatch(/: "Dr Ngozi Okafor", "Mr Emeka Okafor"[^,]/);
	});

	it('refuses a blank name in an optional field, before any request', async () => {
		const { run, sent } = await useClinic();
		const { error } = await run(
			step('lead.create', { additionalFields: { firstName: 'Ada', clinicianId: fromRow } }),
		);

		expect(error.message).toContain("'Clinician' has no name to look for");
		expect([...sent('GET'), ...sent('POST')]).toEqual([]);
	});

	it('lists once for all the rows of a write, inside a sub-form', async () => {
		const { run, sent } = await useClinic();
		const assignee = [{ assigneeId: fromRow }, { assigneeId: byName('Costa') }];
		const { json } = await run(taskStep({ additionalFields: { assignees: { assignee } } }), {
			rows: named('Marsh', 'Nobody', 'Grace Adeyemi'),
			settings: CONTINUE,
		});
		const { reception, manager, nurse } = SEED.staffMembers;

		expect(json[1].error).toContain("in entry 1 of 'Assignees' matches no staff member");
		expect(sent('GET')).toHaveLength(1);
		expect(sent('POST').map(({ body }) => body.assignees.map((one) => one.assignee_id))).toEqual([
			[reception, manager],
			[nurse, manager],
		]);
	});

	it('lists once for all the rows of a read, and afresh for the next run', async () => {
		const { run, sent } = await useClinic();
		const get = step('location.get', { locationId: fromRow });
		await run(get, { rows: rowsOf(9, () => ({ name: 'Richmond' })) });
		expect(sent('GET', '/v1/locations')).toHaveLength(1);

		await run(get, { rows: named('Richmond') });
		expect(sent('GET', '/v1/locations')).toHaveLength(2);
	});

	it('filters a trigger in two practices whose ids all differ', async () => {
		for (const idSalt of ['north', 'south']) {
			const { act, start, minutes } = await useTriggers({ idSalt });
			const { clinicians } = seedIds(idSalt);
			const trigger = await start('bookingCreated', { filters: { clinicianId: byName('okafor') } });
			const [wanted] = [clinicians.okafor, clinicians.rahman].map((clinician_id) =>
				act.addBooking({ clinician_id }),
			);
			await minutes(6, trigger);

			expect(trigger.ids).toEqual([wanted.id]);
		}
	});

	describe('of a variant', () => {
		const recall = (name, additionalFields = {}, others = {}) =>
			step('booking.create', {
				patientId: byId(SEED.patients.sian),
				serviceVariantId: byName(name),
				timing: 'recall',
				recallDueDate: '2099-01-05',
				additionalFields,
				...others,
			});
		const okafor = { clinicianId: byName('Okafor') };

		it.each([
			['skin follow-up', {}, 'skinFollowUp'],
			['Physiotherapy', {}, 'physiotherapy'],
			['Consultation', { clinicianId: byName('Lindqvist') }, 'skinConsultation'],
			['Consultation', { ...okafor, locationId: byId(SEED.locations.marylebone) }, 'consultation'],
			['Consultation', { ...okafor, locationId: byName('Richmond') }, 'videoConsultation'],
			['Vaccination', okafor, 'vaccination'],
		])('takes %j with %j', async (name, narrowing, variant) => {
			const { run, sent } = await useClinic();
			await run(recall(name, narrowing));

			expect(sent('POST')[0].body.service_variant_id).toBe(SEED.variants[variant]);
			expect(sent('GET', '/v1/services')).toHaveLength(1);
		});

		it.each([
			[recall('Consultation', okafor), 'more than one variant', 'GP consultation by video'],
			[recall('Skin consultation', okafor), 'no variant for the chosen', 'GP follow-up'],
			[recall('GP follow-up', {}, { serviceId: byName('Vaccination') }), 'no variant', 'Travel'],
		])('refuses what the other fields do not settle (%#)', async (node, cause, offered) => {
			const { run, sent } = await useClinic();
			const { error } = await run(node);

			expect(error.message).toContain(cause);
			expect(error.message).toContain(offered);
			expect(sent('POST')).toEqual([]);
		});

		it.each([
			["another service's variant", 'Travel vaccination'],
			['another service', 'Vaccination'],
		])('never chooses between services, where a variant is named like %s', async (_, name) => {
			const { clinic, run, sent } = await useClinic();
			clinic.data.serviceVariants.get(SEED.variants.vaccination).description = 'Travel vaccination';
			clinic.data.serviceVariants.get(SEED.variants.consultation).description = name;

			const { error } = await run(recall(name, okafor));
			await run(recall('Vaccination Travel vaccination', okafor));

			expect(error.message).toContain('more than one variant');
			expect(sent('POST').map(({ body }) => body.service_variant_id)).toEqual([
				SEED.variants.vaccination,
			]);
		});
	});

	it("takes a stage from the lead's own pipeline", async () => {
		const { clinic, run, sent } = await useClinic();
		const { stages } = clinic.data.pipelines
			.all()
			.find(({ lead_type }) => lead_type === 'referral');
		stages[1].name = 'Contacted';
		const { website, referral } = SEED.leads;
		const { json } = await run(
			step('lead.update', { leadId: byId('={{ $json.id }}'), updateFields: { stageId: fromRow } }),
			{
				rows: [
					{ id: website, name: 'contacted' },
					{ id: referral, name: 'contacted' },
					{ id: referral, name: 'Lost' },
				],
				settings: CONTINUE,
			},
		);

		expect(json).toMatchObject([
			{ stage_id: SEED.stages.contacted },
			{ stage_id: SEED.stages.accepted },
			{ error: expect.stringContaining("matches no stage of the lead's pipeline") },
		]);
		expect(sent('GET', '/v1/lead_pipelines')).toHaveLength(1);
	});
});
