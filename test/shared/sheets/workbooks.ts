import { CFB, utils, write } from '@e965/xlsx';
import type { BookType, WorkBook } from '@e965/xlsx';

/** A workbook of named sheets, each given as rows of values or of SheetJS cells. */
export function bookOf(sheets: Record<string, unknown[][]>): WorkBook {
	const book = utils.book_new();
	for (const [name, rows] of Object.entries(sheets)) {
		utils.book_append_sheet(book, utils.aoa_to_sheet(rows), name);
	}
	return book;
}

export function saved(book: WorkBook, bookType: BookType = 'xlsx'): Buffer {
	return write(book, { type: 'buffer', bookType, compression: true });
}

export const dateCell = (serial: number, format = 'dd/mm/yyyy') => ({
	t: 'n',
	v: serial,
	z: format,
});

export const HEADINGS = ['Forename', 'Surname', 'DOB'];
export const ADA_ROW = ['Ada', 'Quill', dateCell(31140)];
export const ada = () => bookOf({ Patients: [HEADINGS, ADA_ROW] });

/** Where an xlsx keeps its first sheet. */
export const SHEET = 'xl/worksheets/sheet1.xml';

/** An xlsx or ods with the XML of one part rewritten, for what SheetJS cannot write. */
export function edited(bytes: Buffer, path: string, edit: (xml: string) => string): Buffer {
	const archive = CFB.read(bytes, { type: 'buffer' });
	const xml = Buffer.from(CFB.find(archive, `/${path}`).content).toString();
	CFB.utils.cfb_add(archive, `/${path}`, Buffer.from(edit(xml)));
	return Buffer.from(CFB.write(archive, { type: 'buffer', fileType: 'zip', compression: true }));
}

/** A zip of one part, whose headers state whatever size they are told to. */
export function zipOf(deflated: Buffer, statedSize: number): Buffer {
	const name = Buffer.from(SHEET);
	const part = Buffer.alloc(30);
	part.write('PK\x03\x04', 'latin1');
	part.writeUInt16LE(8, 8);
	part.writeUInt32LE(deflated.length, 18);
	part.writeUInt32LE(statedSize, 22);
	part.writeUInt16LE(name.length, 26);
	const entry = Buffer.alloc(46);
	entry.write('PK\x01\x02', 'latin1');
	part.copy(entry, 6, 4);
	const end = Buffer.alloc(22);
	end.write('PK\x05\x06', 'latin1');
	end.writeUInt16LE(1, 10);
	end.writeUInt32LE(part.length + name.length + deflated.length, 16);
	return Buffer.concat([part, name, deflated, entry, name, end]);
}

/** The container that Excel puts around a workbook that has a password. */
export function withPassword(): Buffer {
	const container = CFB.utils.cfb_new();
	CFB.utils.cfb_add(container, '/EncryptionInfo', Buffer.from([4, 0, 4, 0, 64, 0, 0, 0]));
	CFB.utils.cfb_add(container, '/EncryptedPackage', Buffer.alloc(4096, 7));
	return Buffer.from(CFB.write(container, { type: 'buffer' }));
}
