import { operation } from '../../shared/actions/operation';
import { askN8n } from '../../shared/api/failure';
import { options } from '../../shared/fields/common';
import { fields } from '../../shared/fields/field';
import { outputBinaryField } from '../../shared/fields/files';
import { API } from '../../shared/model/api';
import { parseDate } from '../../shared/values/dates';
import { gatherFigures } from './gather';
import { clinicianItems, practiceItem } from './items';
import { pageOf } from './page';
import { checkDays, periodOf } from './period';

const figureFields = fields(
	{
		displayName: 'From',
		name: 'from',
		type: 'dateTime',
		required: true,
		default: '',
		description: 'The first day of the period',
		wire: { parse: parseDate, local: true },
	},
	{
		displayName: 'To',
		name: 'to',
		type: 'dateTime',
		required: true,
		default: '',
		description: 'The last day, which is included',
		wire: { parse: parseDate, local: true },
	},
	{
		displayName:
			"The first item is the whole practice's and holds the page, and one follows for each clinician. To email the page once, switch on 'Execute Once' in the email node's settings. All invoices and payments are read, which takes a minute for every 12,000.",
		name: 'figuresNotice',
		type: 'notice',
		default: '',
	},
	options(outputBinaryField),
);

export const reportFigures = operation({
	endpoint: API.bookings.list,
	fields: figureFields,
	check: (_, days) => checkDays(days),
	async run({ api, context, settings }) {
		const figures = await gatherFigures(api, periodOf(settings));
		const page = Buffer.from(pageOf(figures));
		const name = `figures-${settings.from}-to-${settings.to}.html`;
		const file = await askN8n(
			async () => await context.helpers.prepareBinaryData(page, name, 'text/html'),
		);
		const field = settings.binaryPropertyName ?? outputBinaryField.default;
		return [
			{ json: practiceItem(figures), binary: { [field]: file } },
			...clinicianItems(figures).map((json) => ({ json })),
		];
	},
});
