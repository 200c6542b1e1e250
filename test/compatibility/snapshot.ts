import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import type { Surface } from './surface';
import { breaks, missingFrom } from './surface';

/** `UPDATE=1` records additions and changed defaults. Nothing records a break. */
export function expectToKeep(file: string, current: Surface) {
	const path = join(__dirname, file);
	const read = () => JSON.parse(readFileSync(path, 'utf8')) as Surface;
	expect({ breaks: breaks(read(), current) }).toEqual({ breaks: [] });

	if (process.env.UPDATE) writeFileSync(path, `${JSON.stringify(current, null, '\t')}\n`);
	expect({ unrecorded: missingFrom(read(), current) }).toEqual({ unrecorded: [] });
}
