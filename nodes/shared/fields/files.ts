import { wholeNumberBetween } from '../values/numbers';
import { parseHttpsUrl, parseLine } from '../values/text';
import { field, fields } from './field';

/** Stands in a body for a file that is read only when its request is about to be sent. */
export class BinaryReference {
	constructor(readonly propertyName: string) {}
}

export const fileSource = field({
	displayName: 'File Source',
	name: 'fileSource',
	type: 'options',
	noDataExpression: true,
	options: [
		{ name: 'Input File', value: 'binary', description: 'A file from an earlier node, up to 7 MB' },
		{ name: 'URL', value: 'url', description: 'A public HTTPS link that the API fetches' },
	],
	default: 'binary',
	wire: { local: true },
});

/** The fields that follow a `fileSource`. */
export const fileLocation = fields(
	{
		displayName: 'Input Binary Field',
		name: 'binaryPropertyName',
		type: 'string',
		required: true,
		default: 'data',
		hint: 'The name of the input binary field that holds the file',
		displayOptions: { show: { fileSource: ['binary'] } },
		wire: { key: 'file_base64', parse: (name) => new BinaryReference(parseLine(name)) },
	},
	{
		displayName: 'File URL',
		name: 'fileUrl',
		type: 'string',
		required: true,
		default: '',
		placeholder: 'e.g. https://files.example.com/report.pdf',
		displayOptions: { show: { fileSource: ['url'] } },
		wire: { parse: parseHttpsUrl },
	},
);

export const filename = field({
	displayName: 'File Name',
	name: 'filename',
	type: 'string',
	default: '',
	placeholder: 'e.g. report.pdf',
	description: "The name to store the file under, if not the file's own",
});

export const outputBinaryField = field({
	displayName: 'Put Output File in Field',
	name: 'binaryPropertyName',
	type: 'string',
	default: 'data',
	hint: 'The name of the output binary field to put the file in',
	wire: { local: true },
});

export const maxWaitSeconds = field({
	displayName: 'Wait Time Limit (Seconds)',
	name: 'maxWaitSeconds',
	type: 'number',
	typeOptions: { minValue: 1 },
	default: 300,
	description: 'How long to wait before the item fails as unfinished. The work itself goes on.',
	wire: { local: true, parse: wholeNumberBetween(1) },
});

/** An option that was never added is absent, so only `false` switches the wait off. */
export const waitUntilFinished = field({
	displayName: 'Wait Until Finished',
	name: 'waitUntilFinished',
	type: 'boolean',
	default: true,
	description:
		"Whether to wait until the API has imported the file, so that a file that fails also fails its item. Switch it off only if the trigger 'Import Batch Finished' or another step watches the import.",
	wire: { local: true },
});

export const waiting = fields(waitUntilFinished, maxWaitSeconds);
