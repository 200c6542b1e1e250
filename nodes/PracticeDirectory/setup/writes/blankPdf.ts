const OBJECTS = [
	'<</Type/Catalog/Pages 2 0 R>>',
	'<</Type/Pages/Kids[3 0 R]/Count 1>>',
	'<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<<>>>>',
];

/** One empty A4 page. */
export function blankPdf(): Buffer {
	const size = OBJECTS.length + 1;
	let text = '%PDF-1.4\n';
	let places = `xref\n0 ${size}\n0000000000 65535 f \n`;
	for (const [at, object] of OBJECTS.entries()) {
		places += `${String(text.length).padStart(10, '0')} 00000 n \n`;
		text += `${at + 1} 0 obj\n${object}\nendobj\n`;
	}
	const trailer = `trailer\n<</Size ${size}/Root 1 0 R>>\nstartxref\n${text.length}\n%%EOF\n`;
	return Buffer.from(text + places + trailer);
}
