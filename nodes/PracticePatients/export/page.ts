import { nameOf } from '../../shared/model/people';
import type { Patient } from '../../shared/model/records/people';
import { londonToday, writtenDay } from '../../shared/values/dates';
import { textToHtml } from '../../shared/values/text';
import type { Gap, Section } from './collect';
import { visitSpan } from './kinds';
import { recordHtml } from './recordMarkup';

const STYLE = `
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; background: #fff; max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
h1 { margin-bottom: .2rem }
h2 { margin: 2rem 0 .5rem; padding-bottom: .2rem; border-bottom: 2px solid #1c2430; break-after: avoid }
h3 { font-size: 1rem; margin: 0 0 .4rem }
nav { columns: 14rem }
nav a { display: block }
article { padding: .8rem 0; border-bottom: 1px solid #d5dae1; break-inside: avoid }
dl { display: grid; grid-template-columns: minmax(7rem, 22%) minmax(0, 1fr); gap: .15rem 1rem; margin: 0 }
dt, th, .aside { color: #55606e }
dd { margin: 0; overflow-wrap: break-word; overflow-x: auto }
table { border-collapse: collapse }
th, td { padding: .15rem .5rem; border: 1px solid #d5dae1; text-align: left; vertical-align: top }
.gaps { margin: 1.5rem 0; padding: .1rem 1rem; background: #fff4dd; border-left: 4px solid #b36b00 }
.gaps h2 { margin-top: 1rem; border: 0 }`;

function gapsHtml(gaps: Gap[]): string {
	if (gaps.length === 0) return '<p>Everything that was asked for could be read.</p>';
	const lines = gaps.map(
		({ what, why }) => `<li><b>${textToHtml(what)}.</b> ${textToHtml(why)}</li>`,
	);
	return `<div class="gaps"><h2>Missing from this export</h2><ul>${lines.join('')}</ul></div>`;
}

function sectionHtml({ key, title, records, hasGaps }: Section): string {
	const remark = hasGaps ? 'Something is missing here: see the top of this page.' : 'None.';
	const aside = hasGaps || records.length === 0 ? `<p class="aside">${remark}</p>` : '';
	return `<h2 id="${key}">${title}</h2>${aside}${records.map(recordHtml).join('\n')}`;
}

/** It runs no script and loads nothing, whatever a record holds. */
export function summaryPage(patient: Patient, sections: Section[], gaps: Gap[]): string {
	const title = `Records of ${textToHtml(nameOf(patient) ?? 'a patient')}`;
	const [from, to] = visitSpan(patient).map((time) => writtenDay(time.slice(0, 10)));
	const contents = sections.map(
		({ key, title, records, hasGaps }) =>
			`<a href="#${key}">${title} (${records.length}${hasGaps ? ', incomplete' : ''})</a>`,
	);
	return `<!doctype html>
<html lang="en-GB">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${STYLE}</style>
<h1>${title}</h1>
<p class="aside">Exported on ${writtenDay(londonToday())}. Times are London's. Visits were read from ${from} to ${to}.
Unpack the zip to open its files from here. The folder "records" has the same records in full, for software to read.
The practice may also hold things that its software does not let other programs read.</p>
${gapsHtml(gaps)}
<nav>${contents.join('')}</nav>
${sections.map(sectionHtml).join('\n')}
</html>`;
}
