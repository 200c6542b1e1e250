import { NodeHelpers } from 'n8n-workflow';

import { SEED } from '../../sandbox/clinic';
import { leaves, operations } from '../support/catalog';
import { nodeTypes } from '../support/nodeTypes';
import { byId, step } from '../support/steps';
import { useClinic } from '../support/useClinic';
import { nodeFor, workflowOf } from '../support/workflows';

const SHARE = 'automaticallyCreateResourcePermissionForPatient';
const NOTIFY = 'notifyPatientOfResourcePermission';
const SHARE_KEY = 'automatically_create_resource_permission_for_patient';
const NOTIFY_KEY = 'notify_patient_of_resource_permission';
const WAY_ON = "switch on 'Leave Sharing to the Practice Software' under Options";

/** Where the editor shows each switch once n8n has opened the node. */
function switchesShown(what) {
	const node = workflowOf([nodeFor(what)]).getNode('Node');
	const { description } = nodeTypes.getByNameAndVersion(node.type);
	const shown = (fields, path) =>
		fields.filter((field) =>
			NodeHelpers.displayParameterPath(node.parameters, field, path, node, description),
		);
	const upFront = shown(description.properties, '');
	const { options } = upFront.find(({ name }) => name === 'additionalFields');
	return [
		...upFront.map(({ name }) => name),
		...shown(options, 'additionalFields').map(({ name }) => `additionalFields.${name}`),
	].filter((name) => name.includes('ResourcePermission'));
}

describe.each(['letter.create', 'letter.createMany'])('%s', (name) => {
	const letter = (parameters = {}, version = 2) => ({
		...step(name, {
			patientId: byId(SEED.patients.sian),
			fileSource: 'url',
			fileUrl: 'https://files.example.com/a.pdf',
			...parameters,
		}),
		version,
	});

	async function sharingSent(what) {
		const { run, sent } = await useClinic();
		const { error } = await run(what, { rows: [{ share: 'Yes' }] });
		if (error) throw error;
		const [{ body }] = sent('POST');
		const record = body.items?.[0] ?? body;
		return [record[SHARE_KEY], record[NOTIFY_KEY]];
	}

	it.each([1, 2])('shows both switches up front, and sends them off, in version %i', async (v) => {
		expect(switchesShown(letter({}, v))).toEqual([SHARE, NOTIFY]);
		expect(await sharingSent(letter({}, v))).toEqual([false, false]);
	});

	it.each([
		[{ [SHARE]: true, [NOTIFY]: true }, [true, true]],
		[{ [SHARE]: true }, [true, false]],
		[{ [SHARE]: '={{ $json.missing }}' }, [false, false]],
		[{ options: { extraFields: `{"${SHARE_KEY}": true}` } }, [true, false]],
	])('sends %j as %j', async (parameters, expected) => {
		expect(await sharingSent(letter(parameters))).toEqual(expected);
	});

	describe.each([1, 2])('saved by version %i', (version) => {
		it.each([
			[{ [SHARE]: true, [NOTIFY]: true }, [true, true]],
			[{ [SHARE]: true, [NOTIFY]: false }, [true, false]],
			[{ [SHARE]: '={{ $json.share }}' }, [true, false]],
		])('keeps %j under Additional Fields, and shows each switch once', async (saved, expected) => {
			const what = letter({ additionalFields: saved }, version);
			const places = [SHARE, NOTIFY].map((key) => (key in saved ? `additionalFields.${key}` : key));

			expect(workflowOf([nodeFor(what)]).getNode('Node').parameters.additionalFields).toEqual(
				saved,
			);
			expect(switchesShown(what).sort()).toEqual(places.sort());
			expect(await sharingSent(what)).toEqual(expected);
		});
	});

	it.each([
		[{ param: SHARE_KEY, message: 'is not permitted' }, true],
		[{ param: `items[0].${NOTIFY_KEY}`, message: 'is not permitted' }, true],
		[{ message: `Unknown key ${NOTIFY_KEY}` }, true],
		[{ message: 'Unpermitted parameters' }, true],
		[{ param: 'title', message: 'is a required field' }, false],
		[{ message: 'The file is not a PDF' }, false],
	])('refused with %j, says how to go on without sharing: %s', async (problem, isAdvised) => {
		const { clinic, run, sent } = await useClinic();
		clinic.faults.add({ kind: 'reply', status: 422, body: { error: problem } });
		const { error } = await run(letter());

		expect(error.description.split(WAY_ON)).toHaveLength(isAdvised ? 2 : 1);
		expect(sent('POST')).toHaveLength(1);
	});

	it('neither shows nor sends them when sharing is left to the practice software', async () => {
		const what = letter({ [SHARE]: true, options: { omitSharing: true } });

		expect(switchesShown(what)).toEqual([]);
		expect(await sharingSent(what)).toEqual([undefined, undefined]);
	});
});

it('has no update that could unshare a document with a switch left off', () => {
	const sharing = operations.filter(({ fields }) =>
		leaves(fields).some(({ field }) => [SHARE, NOTIFY].includes(field.name)),
	);

	expect(new Set(sharing.map(({ endpoint }) => endpoint.method))).toEqual(new Set(['POST']));
});
