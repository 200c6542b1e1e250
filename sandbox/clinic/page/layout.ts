import type { Practice } from '../practice/practice';
import { BUTTONS } from './buttons';
import type { Calendar } from './calendar';
import { emailSections } from './emails';
import { markup, PAGE_PATH } from './markup';
import { nhsNumberSection, recordSections } from './records';
import { sheetSection } from './sheets';

const STYLE = markup`
	:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
	body { max-width: 68rem; margin: 2rem auto; padding: 0 1rem }
	form { display: grid; grid-template-columns: repeat(auto-fill, minmax(15rem, 1fr)); gap: .5rem }
	button { font: inherit; padding: .5rem; cursor: pointer }
	nav { display: flex; flex-wrap: wrap; gap: .25rem 1rem; margin-top: 1rem }
	.table { overflow-x: auto }
	table { width: 100%; border-collapse: collapse; font-size: .9rem }
	th, td { padding: .4rem; border-bottom: 1px solid #8886; text-align: left; vertical-align: top }
	td { white-space: pre-line }
	article { margin: .75rem 0; padding: .25rem 1rem; border: 1px solid #8886; overflow-wrap: anywhere }
	article > * { margin: .5rem 0 }
	pre { padding: .5rem; background: #8882; white-space: pre-wrap }
	[role=status] { padding: .5rem; border-left: 4px solid seagreen; overflow-wrap: anywhere }`;

const anchorOf = (title: string): string => title.toLowerCase().replaceAll(' ', '-');

export function render(practice: Practice, calendar: Calendar, done: string | undefined): string {
	const buttons = [...BUTTONS].map(
		([name, { label }]) => markup`<button formaction="${PAGE_PATH}/${name}">${label}</button>`,
	);
	const sections = [
		...emailSections(practice),
		...recordSections(practice),
		calendar.section(practice),
		nhsNumberSection(practice),
		sheetSection(),
	];
	return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Sandbox clinic</title>
<style>${STYLE}</style>
<h1>Sandbox clinic</h1>
<p>Everyone here is invented. Make something happen, and a trigger that is switched on will notice at its next poll.
Then <a href="${PAGE_PATH}">refresh</a> to see what your workflow did. The latest comes first, and times are London's.</p>
<form method="post">${buttons}</form>
${done && markup`<p role="status">Done: ${done}</p>`}
<nav>${sections.map(({ title }) => markup`<a href="#${anchorOf(title)}">${title}</a>`)}</nav>
${sections.map(({ title, content }) => markup`<section id="${anchorOf(title)}"><h2>${title}</h2>${content}</section>`)}
</html>`.source;
}
