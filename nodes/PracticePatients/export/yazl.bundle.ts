// The build replaces this file with one that holds the library.
export { ZipFile } from 'yazl';
