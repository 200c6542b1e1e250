import type { INodeProperties } from 'n8n-workflow';

import { PracticePlatformOAuth2Api } from '../../credentials/PracticePlatformOAuth2Api.credentials';
import { choicesOf, fieldsFor, leaves, operationsIn } from '../support/catalog';
import { packageNodes } from '../support/nodeTypes';

/** For each credential, node, operation and event: the facts that a saved workflow relies on. */
export type Surface = Record<string, string[]>;

/** n8n does not save a value that equals its default, so a new default reaches saved nodes. */
function factsOf(fields: INodeProperties[]) {
	const collections = fields.filter(({ type }) => type === 'collection');
	const all = [...collections.map((field) => ({ path: field.name, field })), ...leaves(fields)];
	return all.flatMap(({ path, field }) => [
		`${path}: ${field.type} = ${JSON.stringify(field.default).replaceAll('"', "'")}`,
		...(field.required ? [] : [`${path} is optional`]),
		...choicesOf(field).map(({ value }) => `${path} takes ${value}`),
		...(field.modes ?? []).map(({ name }) => `${path} has the mode ${name}`),
	]);
}

export function parameterSurface(): Surface {
	const credential = new PracticePlatformOAuth2Api();
	const surface: Surface = { [credential.name]: factsOf(credential.properties) };
	for (const node of packageNodes) {
		const { name, version, properties } = node.description;
		const menu = properties.find((field) => ['resource', 'event'].includes(field.name));
		surface[name] = [...[version].flat().map((each) => `version ${each}`), ...factsOf([menu])];
		for (const { value } of choicesOf(menu)) {
			const fields = fieldsFor(node, { [menu.name]: String(value) });
			const isAction = menu.name === 'resource';
			surface[`${name} ${value}`] = factsOf(
				fields.filter((field) => !isAction || field.name === 'operation'),
			);
		}
	}
	for (const { node, name, fields } of operationsIn(1)) {
		surface[`${node.description.name} ${name}`] = factsOf(fields);
	}
	for (const { node, name, fields } of operationsIn(2)) {
		surface[`${node.description.name}@2 ${name}`] = factsOf(fields);
	}
	return surface;
}

const listed = (surface: Surface) =>
	Object.entries(surface).flatMap(([place, facts]) => facts.map((fact) => `${place} › ${fact}`));

/** The facts of `surface` that `other` lacks. */
export function missingFrom(other: Surface, surface: Surface) {
	const present = new Set(listed(other));
	return listed(surface).filter((fact) => !present.has(fact));
}

function withoutDefaults(surface: Surface): Surface {
	return Object.fromEntries(
		Object.entries(surface).map(([place, facts]) => [
			place,
			facts.map((fact) => fact.split(' = ')[0]),
		]),
	);
}

/** What would stop a workflow written against `released` from working with `current`. */
export function breaks(released: Surface, current: Surface) {
	// A field inside a collection is only there once the user has added it.
	const newlyRequired = Object.entries(released).flatMap(([place, facts]) =>
		(current[place] ?? [])
			.flatMap((fact) => /^(\w+): /.exec(fact)?.[1] ?? [])
			.filter((name) => !facts.some((fact) => fact.startsWith(`${name}: `)))
			.filter((name) => !current[place].includes(`${name} is optional`))
			.map((name) => `${place} › newly requires ${name}`),
	);
	return [...missingFrom(withoutDefaults(current), withoutDefaults(released)), ...newlyRequired];
}
