import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { deflateRawSync } from 'node:zlib';

import { ada, edited, saved, SHEET, zipOf } from './workbooks';

it('settles files that are or claim to be huge within 200 MB of heap and 10 s of processor time', () => {
	const spaces = deflateRawSync(Buffer.alloc(1 << 20, ' '), { finishFlush: 2 });
	const fourGb = Buffer.concat([...Array(4000).fill(spaces), deflateRawSync('')]);
	const xlsx = (from: string | RegExp, to: string) =>
		edited(saved(ada()), SHEET, (xml) => xml.replace(from, to));
	const repeated = (xml: string) =>
		xml
			.replaceAll('<table:table-row', '$& table:number-rows-repeated="90000"')
			.replaceAll('<table:table-cell', '$& table:number-columns-repeated="400"');
	const files: Array<[Buffer | string, string]> = [
		[Buffer.alloc(21 << 20, 'a'), 'is larger than 20 MB'],
		['a\n'.repeat(2e6), 'has more than 100,000 rows'],
		['a\n'.repeat(101_000), 'has more than 100,000 rows'],
		['a,'.repeat(3e6), 'has more than 2,500,000 cells'],
		[
			'<Workbook><Worksheet><Table><Row><Cell ss:MergeAcross="9999" ss:MergeDown="999999">',
			'has more than 2,500,000 cells',
		],
		['a,'.repeat(501), 'has more than 500 columns'],
		[zipOf(fourGb, 4000 * 2 ** 20), 'unpacks to more than 100 MB'],
		[zipOf(fourGb, 0), 'unpacks to more than 100 MB'],
		[
			xlsx('</sheetData>', `${'<row><c></c></row>'.repeat(200_000)}$&`),
			'has more than 100,000 rows',
		],
		[edited(saved(ada(), 'ods'), 'content.xml', repeated), 'has more than 2,500,000 cells'],
		[
			xlsx('</sheetData>', '$&<hyperlinks><hyperlink ref="A1:XFD1048576"/></hyperlinks>'),
			'has more than 2,500,000 cells',
		],
		[
			xlsx('<sheetData>', '<cols><col min="1" max="2000000000"/></cols>$&'),
			'has more than 500 columns',
		],
		[xlsx(/<dimension [^>]*>/, '<dimension ref="A1:XFD1048576"/>'), '2 rows'],
		[xlsx('</sheetData>', '$&<mergeCells><mergeCell ref="A2:XFD1048576"/></mergeCells>'), '2 rows'],
	];
	const folder = mkdtempSync(join(tmpdir(), 'sheet-limits-'));
	files.forEach(([content], index) => writeFileSync(join(folder, String(index)), content));
	const script = `
		const { transformFileSync } = require('@swc/core');
		require.extensions['.ts'] = (module, file) =>
			module._compile(transformFileSync(file, { module: { type: 'commonjs' }, jsc: { target: 'es2022' } }).code, file);
		const { readSheets } = require('./nodes/shared/sheets/file.ts');
		const utf8 = {  binaryToString: async (bytes) => String(bytes) };
		(async () => {
			const results = [];
			for (let index = 0; index < ${files.length}; index++) {
				const bytes = require('fs').readFileSync(process.argv[1] + '/' + index);
				results.push(await readSheets(bytes, utf8, () => 0).then(([{ rows }]) => rows.length + ' rows', (error) => error.message));
			}
			console.log(JSON.stringify({ results, ...process.resourceUsage() }));
		})();
	`;

	try {
		const output = execFileSync(
			process.execPath,
			['--max-old-space-size=200', '-e', script, folder],
			{
				cwd: join(__dirname, '../../..'),
				timeout: 100_000,
			},
		);
		const { results, userCPUTime, maxRSS } = JSON.parse(String(output));

		expect(results).toEqual(files.map(([, result]) => result));
		expect(userCPUTime / 1e6).toBeLessThan(10);
		// Buffers lie outside the heap.
		expect(maxRSS / 1024).toBeLessThan(700);
	} finally {
		rmSync(folder, { recursive: true });
	}
}, 120_000);
