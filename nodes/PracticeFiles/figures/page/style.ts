export const STYLE = `
:root { --ink: #17252f; --soft: #566672; --line: #dde4e9; --main: #1f7a8c; --marked: #e8833a; }
* { box-sizing: border-box; }
body { max-width: 1080px; margin: 0 auto; padding: 32px 24px; background: #f4f6f8; color: var(--ink);
	font: 15px/1.45 system-ui, -apple-system, "Segoe UI", Roboto, Arial, sans-serif;
	font-variant-numeric: tabular-nums; overflow-wrap: break-word; }
h1 { margin: 0; font-size: 28px; line-height: 1.2; }
h2 { margin: 28px 0 12px; font-size: 19px; break-after: avoid; }
h3 { margin: 0 0 12px; font-size: 15px; }
p { margin: 4px 0 0; color: var(--soft); }
header { margin-bottom: 20px; }
section { min-width: 0; margin-bottom: 12px; padding: 16px 18px; border: 1px solid var(--line);
	border-radius: 10px; background: #fff; break-inside: avoid; }
.tiles, .pair { display: flex; flex-wrap: wrap; column-gap: 12px; }
.tiles section { flex: 1 1 150px; min-width: min-content; }
.pair section { flex: 1 1 320px; }
.tiles h3 { margin: 0; color: var(--soft); font-weight: 500; }
.tiles b { display: block; font-size: clamp(18px, 2.7vw, 28px); white-space: nowrap; }
.tiles p, .key { font-size: 13px; }
svg { display: block; width: 100%; fill: var(--main); }
.track { fill: #e8edf1; }
.marked { fill: var(--marked); }
.key { float: right; margin: 0; }
.key svg { display: inline; width: 10px; height: 10px; margin: 0 5px 0 12px; }
.bars { display: grid; grid-template-columns: fit-content(40%) 1fr auto; gap: 10px 12px; align-items: center; }
.bars span { overflow-wrap: anywhere; }
.bars svg { height: 16px; }
.bars b { font-weight: 600; text-align: right; }
.columns { display: flex; clear: both; overflow-x: auto; font-size: 11px; }
.columns div { flex: 1; min-width: 30px; }
.columns svg { height: 150px; overflow: visible; border-bottom: 1px solid var(--line); }
.columns text { fill: var(--ink); text-anchor: middle; }
.columns span { display: block; padding-top: 4px; color: var(--soft); line-height: 1.25; text-align: center; }
.table { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: 7px 0 7px 16px; text-align: right; }
td { white-space: nowrap; }
th:first-child { min-width: 130px; padding-left: 0; text-align: left; }
thead th { padding-top: 0; color: var(--soft); font-size: 13px; font-weight: 500; vertical-align: bottom; }
tbody tr { border-top: 1px solid var(--line); }
tbody th { font-weight: 400; }
tbody tr:last-child > * { font-weight: 700; }
dl { margin: 0; columns: 300px 2; column-gap: 32px; font-size: 14px; }
dl div { padding-bottom: 10px; break-inside: avoid; }
dt { font-weight: 600; }
dd { margin: 0; color: var(--soft); }
@media (max-width: 600px) { body { padding: 20px 12px; } }
@media print {
	body { padding: 0; background: none; font-size: 13px; }
	.columns { font-size: 8px; }
	.columns div { min-width: 0; }
}
`;
