import { checkLimit, damaged, passwordProtected } from './limits';

/** An xlsx or ods is a zip archive. These are the offsets of the fields read from its headers. */
const END = { signature: 'PK\x05\x06', count: 10, start: 16 };
const ENTRY = {
	checksum: 16,
	packedSize: 20,
	size: 24,
	lengths: [28, 30, 32],
	start: 42,
	length: 46,
};
const PART = { flags: 6, method: 8, size: 22, lengths: [26, 28], length: 30 };
/** Stands for a size that is given elsewhere. */
const UNSTATED = 0xffffffff;
const GZIP_HEADER = Buffer.from('1f8b0800000000000000', 'hex');

interface Part {
	packed: Buffer;
	isDeflated: boolean;
	statedSize: number;
	/** The checksum and size of what it holds, as a gzip ends. */
	trailer: Buffer;
}

function endOf(bytes: Buffer, at: number, header: { lengths: number[]; length: number }): number {
	return header.lengths.reduce(
		(end, field) => end + bytes.readUInt16LE(at + field),
		at + header.length,
	);
}

/** Where an entry gives its two sizes. Zip64 puts them after the name, behind a tag of four bytes. */
function sizesAt(bytes: Buffer, entry: number): { size: number; packedSize: number } {
	let extra = endOf(bytes, entry, { ...ENTRY, lengths: ENTRY.lengths.slice(0, 1) }) - 4;
	const placeOf = (field: number): number =>
		bytes.readUInt32LE(entry + field) === UNSTATED ? (extra += 8) : entry + field;
	return { size: placeOf(ENTRY.size), packedSize: placeOf(ENTRY.packedSize) };
}

function partsOf(bytes: Buffer): Part[] {
	const end = bytes.lastIndexOf(END.signature, undefined, 'latin1');
	if (end < 0) throw damaged();
	const count = bytes.readUInt16LE(end + END.count);
	checkLimit('parts', count);
	let entry = bytes.readUInt32LE(end + END.start);
	return Array.from({ length: count }, () => {
		const part = bytes.readUInt32LE(entry + ENTRY.start);
		if (bytes.readUInt16LE(part + PART.flags) & 1) throw passwordProtected();
		const start = endOf(bytes, part, PART);
		const { size, packedSize } = sizesAt(bytes, entry);
		const packed = bytes.subarray(start, start + bytes.readUInt32LE(packedSize));
		const trailer = Buffer.concat(
			[entry + ENTRY.checksum, size].map((at) => bytes.subarray(at, at + 4)),
		);
		const sizes = [entry + ENTRY.size, part + PART.size].map((at) => bytes.readUInt32LE(at));
		entry = endOf(bytes, entry, ENTRY);
		return {
			packed,
			trailer,
			isDeflated: bytes.readUInt16LE(part + PART.method) !== 0,
			statedSize: Math.max(0, ...sizes.filter((size) => size !== UNSTATED)),
		};
	});
}

function chunksOf({ packed, isDeflated, trailer }: Part): AsyncIterable<Uint8Array> | Uint8Array[] {
	if (!isDeflated || packed.length === 0) return [packed];
	// Read as a gzip, a part is held to its checksum, which SheetJS ignores.
	return new Blob([GZIP_HEADER, packed, trailer])
		.stream()
		.pipeThrough<Uint8Array>(new DecompressionStream('gzip'));
}

/**
 * The text of each part of an archive. SheetJS unpacks with no bound, so this goes first, and stops
 * at the limit whatever sizes the archive states.
 */
export async function* unpack(bytes: Buffer): AsyncGenerator<string> {
	const parts = partsOf(bytes);
	checkLimit(
		'unpackedBytes',
		parts.reduce((sum, { statedSize }) => sum + statedSize, 0),
	);
	let size = 0;
	for (const part of parts) {
		const chunks: Uint8Array[] = [];
		for await (const chunk of chunksOf(part)) {
			checkLimit('unpackedBytes', (size += chunk.length));
			chunks.push(chunk);
		}
		yield Buffer.concat(chunks).toString('latin1');
	}
}
