import { parentPort, workerData } from 'node:worker_threads';
import { toErrorData } from '../../shared/errors.ts';
import { distil } from '../automation/improve/distil.ts';
import { forPublic } from './for-public.ts';
import { inspect, receive } from './receive.ts';
import { saveExport } from './save-export.ts';

const jobs = { saveExport, inspect, receive, forPublic, distil };
export type Jobs = typeof jobs;

const { name, input } = workerData as { name: keyof Jobs; input: never };
jobs[name](input).then(
  (value) => parentPort?.postMessage({ value }),
  (error: unknown) => parentPort?.postMessage({ error: toErrorData(error) }),
);
