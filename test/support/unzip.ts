import { inflateRawSync } from 'node:zlib';

/** A zip's entries by its central directory, in order, and with any repeated name repeated. */
export function unzip(zip: Buffer) {
	const end = zip.length - 22;
	let at = zip.readUInt32LE(end + 16);
	return Array.from({ length: zip.readUInt16LE(end + 10) }, (): [string, Buffer] => {
		const [name, extra, comment] = [28, 30, 32].map((field) => zip.readUInt16LE(at + field));
		const header = zip.readUInt32LE(at + 42);
		const start = header + 30 + zip.readUInt16LE(header + 26) + zip.readUInt16LE(header + 28);
		const stored = zip.subarray(start, start + zip.readUInt32LE(at + 20));
		const content = zip.readUInt16LE(at + 10) === 0 ? stored : inflateRawSync(stored);
		const path = zip.toString('utf8', at + 46, at + 46 + name);
		at += 46 + name + extra + comment;
		return [path, content];
	});
}
