// The build replaces this file with one that holds the library.
export { chardet } from 'jschardet';
