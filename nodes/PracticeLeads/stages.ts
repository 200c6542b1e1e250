import type { Sender } from '../shared/api/client';
import type { NameFinder, Narrowing } from '../shared/lookup/byName';
import { keysOf, onlyMatch } from '../shared/lookup/byName';
import { listOnce } from '../shared/lookup/listing';
import { entry, picker } from '../shared/lookup/picker';
import { API } from '../shared/model/api';
import type { LeadPipeline } from '../shared/model/records/people';

/** The pipelines whose stages a lead can take: its own, or those of the type that it is given. */
async function pipelinesFor(api: Sender, { leadId, leadType }: Narrowing): Promise<LeadPipeline[]> {
	const pipelines = await listOnce(api, API.leadPipelines.list);
	const ofType = (type?: string | null): LeadPipeline[] =>
		pipelines.filter(({ lead_type }) => !type || !lead_type || lead_type === type);
	if (!leadId) return ofType(leadType);

	const { body: lead } = await api.send({ endpoint: API.leads.get, ids: { lead_id: leadId } });
	const possible = ofType(leadType ?? lead.lead_type);
	const own = possible.find(({ stages }) => stages?.some(({ id }) => id === lead.stage?.id));
	return own ? [own] : possible;
}

const stageNamed: NameFinder = async (api, name, narrowing = {}) => {
	const stages = (await pipelinesFor(api, narrowing)).flatMap((pipeline) =>
		(pipeline.stages ?? []).map((stage) => ({
			...stage,
			label: entry(stage, pipeline.name, stage.name).name,
		})),
	);
	return onlyMatch(stages, name, {
		noun: narrowing.leadId ? "stage of the lead's pipeline" : 'stage',
		label: ({ label }) => label,
		keys: (stage) => keysOf(stage.name, stage.label),
		advice: "Put the pipeline's name first, add 'Lead Type'",
	});
};

export const leadStages = picker('searchLeadStages', {
	records: async (search) =>
		await pipelinesFor(search.api, {
			leadId: search.chosen('leadId'),
			leadType: search.typed('updateFields.leadType', 'filters.leadType'),
		}),
	entries: ({ name, stages }) => (stages ?? []).map((stage) => entry(stage, name, stage.name)),
	byName: { find: stageNamed, example: 'Contacted', isNarrowed: true },
});
