import { main } from './main.ts';
import { commandTable, FIRST_STEPS } from './table.ts';

void main(commandTable, process.argv.slice(2), FIRST_STEPS);
