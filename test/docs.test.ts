import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

import { apiKey } from '../nodes/shared/fields/field';
import { leaves, operations } from './support/catalog';
import { actionNodes } from './support/nodeTypes';

const ROOT = join(__dirname, '..');
const PAGE = join(ROOT, 'docs/operations.md');
const GENERATED = /(?<=<!-- prettier-ignore-start -->\n)[\s\S]*(?=<!-- prettier-ignore-end -->)/;

function fieldsByGrade({ endpoint, fields }: (typeof operations)[number]) {
	const sent = leaves(fields).filter(
		({ path, field }) => !field.wire?.local && !path.endsWith('fieldsToClear'),
	);
	const gradeOf = ({ field }) =>
		endpoint.path.includes(`:${apiKey(field)}`)
			? 'specified'
			: (field.wire?.grade ?? endpoint.grade);
	return ['specified', 'reported', 'inferred']
		.map((grade) => [grade, sent.filter((leaf) => gradeOf(leaf) === grade)] as const)
		.filter(([, graded]) => graded.length > 0)
		.map(([grade, graded]) => {
			const names = new Set(
				graded.map(({ field }) => `\`${field.name}\`${field.required ? '\\*' : ''}`),
			);
			return `**${grade}:** ${[...names].join(', ')}`;
		})
		.join('<br>');
}

function operationTables() {
	return actionNodes
		.map((node) => {
			const rows = operations
				.filter((operation) => operation.node === node)
				.map((operation) => {
					const { method, path, scope } = operation.endpoint;
					const request = `\`${method} ${path}\`${scope ? `<br>scope \`${scope}\`` : ''}`;
					return `| \`${operation.name}\` | ${request} | ${fieldsByGrade(operation)} |\n`;
				});
			return `### ${node.description.displayName}\n\n| Operation | Request | Fields |\n| --- | --- | --- |\n${rows.join('')}`;
		})
		.join('\n');
}

it('lists every operation and the grade of every field (UPDATE=1 rewrites the page)', () => {
	const expected = readFileSync(PAGE, 'utf8').replace(GENERATED, () => operationTables());
	if (process.env.UPDATE) writeFileSync(PAGE, expected);

	expect(readFileSync(PAGE, 'utf8')).toBe(expected);
	expect(expected).toContain('`task.create`');
});

it('links only to files that exist', () => {
	const pages = readdirSync(join(ROOT, 'docs')).filter((name) => name.endsWith('.md'));
	const broken = ['README.md', ...pages.map((name) => `docs/${name}`)].flatMap((page) =>
		[...readFileSync(join(ROOT, page), 'utf8').matchAll(/\]\((?!https?:|#)([^)#]+)/g)]
			.map(([, target]) => join(dirname(page), target))
			.filter((target) => !existsSync(join(ROOT, target))),
	);
	expect(broken).toEqual([]);
});
