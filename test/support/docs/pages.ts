import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const ROOT = join(__dirname, '../../..');
const GENERATED = /(?<=<!-- prettier-ignore-start -->\n)[\s\S]*(?=<!-- prettier-ignore-end -->)/;

export const PAGES = [
	'README.md',
	'CHANGELOG.md',
	...readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' })
		.filter((name) => name.endsWith('.md'))
		.map((name) => `docs/${name}`),
];

export const readPage = (page: string) => readFileSync(join(ROOT, page), 'utf8');

export const anchorOf = (heading: string) =>
	heading
		.toLowerCase()
		.replace(/[^\w -]/g, '')
		.replaceAll(' ', '-');

/** The page's generated part must be `text`. `UPDATE=1` makes it so. */
export function expectGenerated(page: string, text: string) {
	const expected = readPage(page).replace(GENERATED, () => text);
	if (process.env.UPDATE) writeFileSync(join(ROOT, page), expected);

	expect(readPage(page)).toMatch(GENERATED);
	expect(readPage(page)).toBe(expected);
}
