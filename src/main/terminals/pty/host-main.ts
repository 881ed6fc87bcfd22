export { installRoot, version } from '../../../client/install.ts';
