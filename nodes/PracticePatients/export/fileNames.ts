const MAX_STEM_LENGTH = 80;
const EXTENSION = /\.[a-z\d]{1,8}$/i;

/** Part of a name that every system can store, and that leads to no other folder. */
export function safeName(text: string): string {
	const plain = text.normalize('NFC').replace(/[\p{C}\s<>:"/\\|?*]+/gu, ' ');
	// Systems limit a name's bytes, and drop a dot or a space at its end.
	const start = Buffer.from(plain.replace(/^[. ]+/, '')).toString('utf8', 0, MAX_STEM_LENGTH);
	return start.replace(/[. \ufffd]+$/, '');
}

/** The number keeps it apart from every other file in the folder, whatever the two are called. */
export function filePath(folder: string, number: number, name: string): string {
	const extension = EXTENSION.exec(name)?.[0] ?? '';
	const stem = safeName(name.replace(EXTENSION, '')) || 'file';
	return `${folder}/${String(number).padStart(3, '0')} ${stem}${extension}`;
}
