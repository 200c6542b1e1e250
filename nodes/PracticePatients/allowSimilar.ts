import { field } from '../shared/fields/field';

export const allowSimilar = field({
	displayName: 'Allow Similar',
	name: 'allowSimilar',
	type: 'boolean',
	default: false,
	description:
		'Whether to register a patient who is nearly the same as another, such as a name that is one letter apart. Switch it on only for people whom you know to be different.',
	wire: { local: true },
});
