// The build replaces this file with one that holds the library.
import { SSF } from '@e965/xlsx';

export { read, utils, write } from '@e965/xlsx';

export const { is_date: isDateFormat } = SSF as { is_date: (format: string | number) => boolean };
