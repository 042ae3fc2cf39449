/* Compiles the engine in a thread of its own. */

import { parentPort } from 'node:worker_threads';
import { engineFiles } from './compile';

void engineFiles().then((files): void => parentPort!.postMessage(files));
