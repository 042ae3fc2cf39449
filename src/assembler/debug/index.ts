export { frameDirective } from './frame-directives';
export { debugOf } from './information';
export { location, numberedFile } from './line-directives';
