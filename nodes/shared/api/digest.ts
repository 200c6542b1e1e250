export { digest } from '../values/digest';
