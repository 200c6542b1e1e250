// The build replaces this file with one that holds the library.
export { Mutex } from 'redis-semaphore';
