// A second, smaller bundle of the verbs that scripts call in loops. bin/muster names them too, to choose it.
import { main } from './main.ts';
import { list } from './verbs/list.ts';
import { ask, send } from './verbs/messages/send.ts';
import { output } from './verbs/session/output.ts';
import { show } from './verbs/session/show.ts';
import { status } from './verbs/status.ts';

const session = { name: 'session', summary: '', verbs: [show, send, output] };

void main([status, list, ask, session], process.argv.slice(2), []);
