import type { INode } from 'n8n-workflow';

import type { Field, FieldGroup } from './field';
import { alphabetical, childrenOf, hiddenWhen, shownWhen } from './field';

// n8n drops a saved value whose field is not shown. So where a released node kept a value that
// today's form has no place for, this file gives it one. It is then read into today's behaviour.

type Migration = (fields: Field[]) => Field[];

function inVersion(version: 1 | 2, ...fields: Field[]): Field[] {
	return shownWhen('@version', [version], ...fields);
}

/** Puts other fields in place of each one that has this name, at any depth. */
function replacing(name: string, replacement: (field: Field) => Field[]): Migration {
	const migrate: Migration = (fields) =>
		fields.flatMap((field) => {
			if (field.name === name) return replacement(field);
			if (field.type === 'collection') return { ...field, options: migrate(childrenOf(field)) };
			if (field.type !== 'fixedCollection') return field;
			const groups = field.options as FieldGroup[];
			return { ...field, options: groups.map((all) => ({ ...all, values: migrate(all.values) })) };
		});
	return migrate;
}

function shownInVersion1As(name: string, asSaved: (field: Field) => Field): Migration {
	return replacing(name, (field) => [...inVersion(1, asSaved(field)), ...inVersion(2, field)]);
}

/** Version 1 took any number, which a list of choices could not show. */
const intervalInSeconds = shownInVersion1As(
	'recurringIntervalInSeconds',
	({ displayOptions, wire }) => ({
		displayName: 'Interval (Seconds)',
		name: 'recurringIntervalInSeconds',
		type: 'number',
		default: 604800,
		hint: '604800 is every week, and 1209600 every two weeks',
		displayOptions,
		wire,
	}),
);

/** Version 1 could leave From and To empty, or fill them in beside a recall status. */
const optionalRange = ['startTimeFrom', 'startTimeTo'].map((name) =>
	shownInVersion1As(name, (field) => ({ ...field, required: false, displayOptions: undefined })),
);

const notifyPatientOfUpdate: Field = {
	displayName: 'Notify Patient',
	name: 'notifyPatient',
	type: 'boolean',
	default: false,
	description:
		'Whether to switch on the emails about this booking. Left off, the booking keeps its own choice.',
	wire: { blankIsDefault: true },
};

/** Version 1 had this switch outside Update Fields. */
const notifyPatientUpFront = replacing('updateFields', (field) => [
	...inVersion(1, notifyPatientOfUpdate),
	field,
]);

/** A tool of version 1 had Simplify beside Output, and may have it switched off. */
const simplifyInTools: Migration[] = [
	replacing('simplify', (field) => [
		field,
		...shownWhen('@tool', [true], ...inVersion(1, { ...field, displayOptions: undefined })),
	]),
	replacing('output', (field) => hiddenWhen({ simplify: [false] }, field)),
];

const IS_SAVED = [{ _cnd: { exists: true as const } }];

/**
 * Both versions had this switch under Additional Fields. It shows there only in a node that has it,
 * and then in place of the one up front, so that the form never shows a value that is not sent.
 */
function savedUnderAdditionalFields(name: string): Migration {
	return (fields) => {
		const upFront = fields.find((field) => field.name === name);
		if (!upFront) return fields;
		const saved = { ...upFront, displayOptions: { show: { [name]: IS_SAVED } } };
		return fields.flatMap((field) => {
			if (field === upFront) return hiddenWhen({ [`/additionalFields.${name}`]: IS_SAVED }, field);
			if (field.name !== 'additionalFields') return field;
			return { ...field, options: alphabetical(...childrenOf(field), saved) };
		});
	};
}

const BY_RESOURCE: Record<string, Migration[]> = {
	availabilityPeriod: [intervalInSeconds],
	booking: [...optionalRange, notifyPatientUpFront],
	letter: [
		'automaticallyCreateResourcePermissionForPatient',
		'notifyPatientOfResourcePermission',
	].map(savedUnderAdditionalFields),
};

/** An operation's fields, with a place for every value that a released node may have saved. */
export function withSavedFields(resource: string, fields: Field[]): Field[] {
	const migrations = [...simplifyInTools, ...(BY_RESOURCE[resource] ?? [])];
	return migrations.reduce((migrated, migrate) => migrate(migrated), fields);
}

/** Nobody chose a switch that was left off, so it must not overrule what the booking holds. */
export function wasNeverSet({ parameters }: INode, { name, wire }: Field): boolean {
	return wire === notifyPatientOfUpdate.wire && !parameters[name];
}
